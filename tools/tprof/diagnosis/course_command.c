/* tprof course: how a run changed over its time. */
#include "common/base/sort.h"
#include "tools/tprof/cli/command.h"
#include "tools/tprof/diagnosis/course_chart.h"
#include "tools/tprof/output/cells.h"
#include "tools/tprof/reader/gaps.h"
#include "tools/tprof/topics/io/result.h"

#include <math.h>

/* Other threads get a note if they spend more than this part of the time in MPI or I/O. */
#define NOTABLE_SHARE 0.01

/* A sum over ranks times one of these is its mean in seconds. It is NAN for a part that was not
 * recorded. */
struct scales {
    double any, mpi, openmp, io;
};

static bool any_rank_has(const struct trace *trace, const char *property)
{
    EACH (process, trace->processes)
        if (is_selected_rank(process) && property_text(&process->properties, property) != NULL)
            return true;
    return false;
}

/* Another tool's trace does not say whether it looked for what it lacks. */
static struct scales find_scales(const struct trace *trace)
{
    uint32_t ranks = trace_selected_ranks(trace);
    double any = ranks > 0 ? trace_seconds(trace, 1) / ranks : NAN;
    bool is_own = property_text(&trace->properties, PROPERTY_FORMAT) != NULL;
    bool has_mpi = (trace->has_mpi || (is_own && !any_rank_has(trace, PROPERTY_UNSEEN))) &&
                   !(gaps_of_ranks(trace) & GAP_MPI_UNSEEN);
    bool has_openmp = is_own;

    EACH (function, trace->functions)
        has_openmp |= function->role == OTF2_REGION_ROLE_PARALLEL;
    return (struct scales){any, has_mpi ? any : NAN,
                           has_openmp && !any_rank_has(trace, PROPERTY_OPENMP_MISSING) ? any : NAN,
                           io_was_collected(trace) ? any : NAN};
}

static json_t *cell_mean(uint64_t ticks, double scale)
{
    return cell_number((double)ticks * scale);
}

static uint64_t all_io(const uint64_t ticks[COURSE_PARTS])
{
    return ticks[COURSE_IO] + ticks[COURSE_MPI_IO];
}

/* MPI's own file calls are seen even if no others are. */
static json_t *cell_io(const uint64_t ticks[COURSE_PARTS], struct scales scales)
{
    return cell_mean(all_io(ticks), all_io(ticks) > 0 ? scales.any : scales.io);
}

static json_t *cell_mpi_time(const struct trace *trace, struct course_extreme extreme)
{
    return trace->has_mpi && extreme.rank != NONE ? cell_ticks(trace, (double)extreme.value)
                                                  : json_null();
}

static json_t *cell_mpi_rank(const struct trace *trace, struct course_extreme extreme)
{
    return cell_id(trace->has_mpi ? extreme.rank : NONE);
}

static void add_slices(struct report *report, const struct trace *trace,
                       const struct course *course)
{
    static const struct column COLUMNS[] = {
        {"from_s", NULL, UNIT_SECONDS},        {"to_s", NULL, UNIT_SECONDS},
        {"mpi_s", NULL, UNIT_SECONDS},         {"openmp_s", NULL, UNIT_SECONDS},
        {"io_s", NULL, UNIT_SECONDS},          {"other_s", NULL, UNIT_SECONDS},
        {"paused_s", NULL, UNIT_SECONDS},      {"mpi_io_s", NULL, UNIT_SECONDS},
        {"threads_mpi_s", NULL, UNIT_SECONDS}, {"threads_io_s", NULL, UNIT_SECONDS},
        {"mpi_min_s", NULL, UNIT_SECONDS},     {"mpi_min_rank", NULL, UNIT_ID},
        {"mpi_max_s", NULL, UNIT_SECONDS},     {"mpi_max_rank", NULL, UNIT_ID},
        {"rss_bytes", NULL, UNIT_BYTES},       {"rss_rank", NULL, UNIT_ID},
        {"rss_at_s", NULL, UNIT_SECONDS},      {"rss_mean_bytes", NULL, UNIT_BYTES},
        {"detail_share", NULL, UNIT_FRACTION}, {0}};
    struct table *table = report_table(report, "slices", NULL, COLUMNS);
    struct scales scales = find_scales(trace);

    table->not_in_text = true;
    EACH (slice, course->slices) {
        const uint64_t *main = slice->main;
        bool has_rss = slice->rss_ranks > 0;

        TABLE_ADD(
            table, cell_ticks(trace, (double)slice->begin), cell_ticks(trace, (double)slice->end),
            cell_mean(main[COURSE_MPI], scales.mpi), cell_mean(main[COURSE_OPENMP], scales.openmp),
            cell_io(main, scales), cell_mean(main[COURSE_OTHER], scales.any),
            cell_mean(main[COURSE_PAUSED], scales.any), cell_mean(main[COURSE_MPI_IO], scales.mpi),
            cell_mean(slice->others[COURSE_MPI], scales.mpi), cell_io(slice->others, scales),
            cell_mpi_time(trace, slice->least_mpi), cell_mpi_rank(trace, slice->least_mpi),
            cell_mpi_time(trace, slice->most_mpi), cell_mpi_rank(trace, slice->most_mpi),
            has_rss ? cell_count(slice->most_rss.value) : json_null(),
            cell_id(slice->most_rss.rank),
            cell_ticks(trace, has_rss ? (double)slice->rss_time : NAN),
            has_rss ? cell_count((uint64_t)(slice->rss_sum / slice->rss_ranks)) : json_null(),
            cell_number(course_detail_share(trace, slice)));
    }
}

static int widest_first(const void *left, const void *right)
{
    const struct course_slice *a = left, *b = right;

    return COMPARE(b->most_mpi.value - b->least_mpi.value, a->most_mpi.value - a->least_mpi.value)
               ?: COMPARE(a->begin, b->begin);
}

static void add_spreads(struct report *report, const struct trace *trace,
                        const struct course *course)
{
    static const struct column COLUMNS[] = {{NULL, "From", UNIT_SECONDS},
                                            {NULL, "For", UNIT_SECONDS},
                                            {NULL, "Least MPI", UNIT_SECONDS},
                                            {NULL, "on rank", UNIT_ID},
                                            {NULL, "Most MPI", UNIT_SECONDS},
                                            {NULL, "on rank", UNIT_ID},
                                            {0}};
    struct table *table = report_table(report, NULL, "Where the ranks differ most", COLUMNS);
    struct course uneven = {0};

    table->text_rows = 3;
    table->not_in_json = true;
    EACH (slice, course->slices)
        if (slice->most_mpi.value > slice->least_mpi.value)
            *ARRAY_ADD(uneven.slices) = *slice;
    SORT(uneven.slices, widest_first);
    EACH (slice, uneven.slices)
        TABLE_ADD(table, cell_ticks(trace, (double)slice->begin),
                  cell_ticks(trace, (double)(slice->end - slice->begin)),
                  cell_mpi_time(trace, slice->least_mpi), cell_mpi_rank(trace, slice->least_mpi),
                  cell_mpi_time(trace, slice->most_mpi), cell_mpi_rank(trace, slice->most_mpi));
    free(uneven.slices.items);
}

static void add_notes(struct report *report, const struct trace *trace, const struct course *course)
{
    const struct course_slice *first = course->slices.items;
    struct scales scales = find_scales(trace);
    double length =
        trace_seconds(trace, (double)(first[course->slices.count - 1].end - first->begin));
    double mpi = 0, io = 0;

    EACH (slice, course->slices) {
        mpi += (double)slice->others[COURSE_MPI] * scales.any;
        io += (double)all_io(slice->others) * scales.any;
    }
    if (mpi + io > NOTABLE_SHARE * length)
        report_note(report,
                    "Beside its main thread, a rank's other threads spend %s in MPI and %s in file "
                    "I/O. JSON and CSV have that for each slice.",
                    in_words(UNIT_SECONDS, mpi).text, in_words(UNIT_SECONDS, io).text);
    if (any_rank_has(trace, PROPERTY_OPENMP_MISSING))
        report_note(report, "OpenMP was not recorded, so parallel regions count as other time.");
    if (isnan(scales.io))
        report_note(report, "File I/O was not recorded, so it counts as other time.");
    if (first->rss_ranks > 0 && first->rss_time < first->begin)
        report_note(
            report, "The first value of memory was read %s before this view begins.",
            in_words(UNIT_SECONDS, trace_seconds(trace, (double)(first->begin - first->rss_time)))
                .text);
}

static int report_course(const struct call *call, struct trace *trace, struct report *report)
{
    const struct course *course = trace_result(trace, &course_analysis);

    (void)call;
    add_slices(report, trace, course);
    if (course->slices.count == 0) {
        report_note(report, "The run has no length, and so no slices.");
        return STATUS_OK;
    }
    draw_course(report, trace, course);
    add_spreads(report, trace, course);
    add_notes(report, trace, course);
    return STATUS_OK;
}

static const struct command course = {
    .name = "course",
    .summary = "how the time divided, and what memory did, over the run",
    .description =
        "Cuts the run into slices of time, and draws for each the share of MPI, OpenMP and file "
        "I/O, and the resident memory. JSON and CSV have the figures of every slice.\n"
        "It also shows how far the ranks' times in MPI lie apart. When one rank stalls, it has the "
        "least, while the others wait in MPI.",
    .analysis = &course_analysis,
    .report = report_course};
REGISTER_COMMAND(course);
