#include "tools/tprof/diagnosis/waits/command.h"

#include "common/base/map.h"
#include "common/base/sort.h"
#include "tools/tprof/cli/command.h"
#include "tools/tprof/output/cells.h"
#include "tools/tprof/reader/gaps.h"
#include "tools/tprof/reader/summed.h"

#include <math.h>

static const char OUTSIDE[] = "[outside any function]";

static const struct column WAIT_COLUMNS[] = {{"kind", NULL, UNIT_TEXT},
                                             {"time_s", "Waiting", UNIT_SECONDS},
                                             {"count", "Times", UNIT_COUNT},
                                             {"longest_s", NULL, UNIT_SECONDS},
                                             {"rank", "Rank", UNIT_ID},
                                             {NULL, "Kind", UNIT_TEXT},
                                             {"name", NULL, UNIT_TEXT},
                                             {"path", NULL, UNIT_PATH},
                                             {"site", NULL, UNIT_TEXT},
                                             {NULL, "In", UNIT_TEXT},
                                             {"cause_rank", "For rank", UNIT_ID},
                                             {"cause_share", NULL, UNIT_FRACTION},
                                             {"cause_function", NULL, UNIT_TEXT},
                                             {"cause_path", NULL, UNIT_PATH},
                                             {NULL, "Late because of", UNIT_TEXT},
                                             {"late_path", NULL, UNIT_PATH},
                                             {"late_site", NULL, UNIT_TEXT},
                                             {0}};

static const struct column KIND_COLUMNS[] = {{"kind", NULL, UNIT_TEXT},
                                             {NULL, "Kind", UNIT_TEXT},
                                             {"time_s", "All ranks", UNIT_SECONDS},
                                             {"mean_s", "Mean", UNIT_SECONDS},
                                             {"count", "Times", UNIT_COUNT},
                                             {0}};

static const struct column CAUSE_COLUMNS[] = {
    {"time_s", "Others wait", UNIT_SECONDS}, {"rank", "For rank", UNIT_ID},
    {"function", NULL, UNIT_TEXT},           {"path", NULL, UNIT_PATH},
    {NULL, "Late because of", UNIT_TEXT},    {0}};

static const struct column CRITICAL_COLUMNS[] = {{"name", NULL, UNIT_TEXT},
                                                 {"time_s", "On the path", UNIT_SECONDS},
                                                 {"share", "Share", UNIT_FRACTION},
                                                 {"mean_s", "Mean thread", UNIT_SECONDS},
                                                 {"imbalance_s", "Imbalance", UNIT_SECONDS},
                                                 {NULL, "Function", UNIT_TEXT},
                                                 {0}};

static json_t *describe_path(const struct trace *trace, uint32_t path, size_t most, uint32_t site)
{
    char *text = path != NONE ? trace_path_text(trace, path, most, site) : NULL;
    json_t *cell = cell_text(text);

    free(text);
    return cell;
}

static void add_waits(struct report *report, const struct trace *trace, const struct waits *waits)
{
    struct table *table = report_table(
        report, "waits", waits->is_estimated ? "Waits, estimated" : "Waits", WAIT_COLUMNS);

    table->text_rows = 15;
    table->if_empty =
        gaps_of_ranks(trace) & (GAP_MPI_UNSEEN | GAP_MESSAGES_MISSING | GAP_CLOCK_APART)
            ? "n/a: see the notes."
        : trace->has_mpi ? "No rank was seen to wait for another."
                         : "No MPI call was recorded; tprof omp shows the waits of threads.";
    EACH (row, waits->rows) {
        const struct cause *cause = &waits->causes.items[row->cause];
        const struct place *place = &waits->places.items[row->place];
        struct place late = late_place_of(waits, cause);

        TABLE_ADD(table, cell_text(wait_kind_key(row->kind)), cell_ticks(trace, (double)row->time),
                  cell_count(row->count), cell_ticks(trace, (double)row->longest),
                  cell_id(row->rank), cell_text(wait_kind_name(row->kind)),
                  cell_function(trace, place_function(trace, place)), cell_path(trace, place->path),
                  cell_text(trace_site_text(trace, place->site)),
                  describe_path(trace, place->path, 2, place->site), cell_id(cause->rank),
                  cell_number((double)row->cause_time / (double)row->time),
                  cell_function(trace, cause->function), cell_path(trace, cause->path),
                  describe_path(trace, cause->path, 2, NONE), cell_path(trace, late.path),
                  cell_text(trace_site_text(trace, late.site)));
    }
}

static void add_kinds(struct report *report, const struct trace *trace, const struct waits *waits)
{
    struct table *table = report_table(report, "kinds", "By kind", KIND_COLUMNS);
    uint64_t times[WAIT_KINDS] = {0}, counts[WAIT_KINDS] = {0};

    EACH (row, waits->rows) {
        times[row->kind] += row->time;
        counts[row->kind] += row->count;
    }
    for (int kind = 0; kind < WAIT_KINDS; kind++)
        if (counts[kind] > 0)
            TABLE_ADD(table, cell_text(wait_kind_key(kind)), cell_text(wait_kind_name(kind)),
                      cell_ticks(trace, (double)times[kind]),
                      cell_ticks(trace, (double)times[kind] / trace_selected_ranks(trace)),
                      cell_count(counts[kind]));
}

static int by_time(const void *left, const void *right)
{
    const struct cause *a = left, *b = right;

    return COMPARE(b->time, a->time) ?: COMPARE(a->rank, b->rank) ?: COMPARE(a->function, b->function);
}

static void add_causes(struct report *report, const struct trace *trace, const struct waits *waits)
{
    struct table *table = report_table(report, "causes", "By cause", CAUSE_COLUMNS);
    ARRAY(struct cause) sums = {0};
    struct map index = {0};

    table->text_rows = 10;
    EACH (cause, waits->causes) {
        uint32_t number = map_number(&index, map_key(cause->rank, cause->path));

        if (number >= sums.count)
            *ARRAY_ADD(sums) = *cause;
        else
            sums.items[number].time += cause->time;
    }
    SORT(sums, by_time);
    EACH (sum, sums)
        TABLE_ADD(table, cell_ticks(trace, (double)sum->time), cell_id(sum->rank),
                  cell_function(trace, sum->function), cell_path(trace, sum->path),
                  describe_path(trace, sum->path, 4, NONE));
    map_free(&index);
    free(sums.items);
}

static void add_critical_row(struct table *table, const struct trace *trace, json_t *name,
                             const struct critical_row *row, double length, const char *label)
{
    TABLE_ADD(table, name, cell_ticks(trace, (double)row->time),
              cell_number((double)row->time / length), cell_ticks(trace, row->mean),
              cell_ticks(trace, critical_imbalance(row)), cell_text(label));
}

static void add_critical_path(struct report *report, const struct trace *trace,
                              const struct waits *waits)
{
    double length = waits->are_complete ? 0 : NAN;

    EACH (row, waits->critical_functions)
        length += (double)row->time;

    char *title = xasprintf("Critical path%s: %s", waits->is_estimated ? ", estimated" : "",
                            in_words(UNIT_SECONDS, trace_seconds(trace, length)).text);
    struct table *functions = report_table(report, "critical_path", title, CRITICAL_COLUMNS);
    struct table *paths = report_table(report, "critical_call_paths", NULL, CRITICAL_COLUMNS);

    report_fact(report, "critical_path_s", NULL, UNIT_SECONDS, cell_ticks(trace, length), NULL);

    functions->text_rows = 10;
    functions->if_empty =
        isnan(length) ? "It cannot be followed through a result with gaps." : NULL;
    paths->not_in_text = true;
    paths->columns.items[0] = (struct column){"path", NULL, UNIT_PATH};
    EACH (row, waits->critical_functions)
        add_critical_row(functions, trace,
                         row->id != NONE ? cell_function(trace, row->id) : cell_text(OUTSIDE), row,
                         length, row->id != NONE ? trace->functions.items[row->id].label : OUTSIDE);
    EACH (row, waits->critical_paths)
        add_critical_row(paths, trace, cell_path(trace, row->id), row, length, NULL);
    free(title);
}

void describe_waits(struct report *report, const struct trace *trace, const struct waits *waits)
{
    report_fact(report, "estimated", NULL, UNIT_FLAG, json_boolean(waits->is_estimated), NULL);
    if (waits->is_estimated && trace->has_mpi)
        report_note(report,
                    "The waits, their causes and the critical path are estimates, from the totals "
                    "and the single events of %s of the run.",
                    in_words(UNIT_FRACTION, trace_detail_share(trace)).text);
    if (waits->is_too_large)
        report_note(report, "There are too many MPI calls to find the waits: the limits are 134 "
                            "million on a thread and 4 billion messages in all.");
    else if (waits->unmatched > 0)
        report_note(
            report,
            "%s messages and collectives lack their partners, so the waits are lower bounds.",
            in_words(UNIT_COUNT, (double)waits->unmatched).text);
    else if (trace->has_mpi && !waits->are_complete)
        report_note(report,
                    "Waits in calls that were not recorded to their end are unknown, so the "
                    "waits are lower bounds.");
}

static int report_waits(const struct call *call, struct trace *trace, struct report *report)
{
    const struct waits *waits = trace_result(trace, &waits_analysis);

    (void)call;
    add_waits(report, trace, waits);
    add_kinds(report, trace, waits);
    add_causes(report, trace, waits);
    add_critical_path(report, trace, waits);
    if (waits->has_samples && trace->has_mpi)
        report_note(report, "Functions that were not instrumented are named from samples, so their "
                            "times on the critical path are estimates.");
    report_fact(report, "unmatched", NULL, UNIT_COUNT,
                waits->is_estimated ? json_null() : cell_count(waits->unmatched), NULL);
    describe_waits(report, trace, waits);
    return STATUS_OK;
}

static const struct command command = {
    .name = "waits",
    .summary = "who waits for whom and why, and the critical path",
    .description =
        "Finds the time that each MPI call spends waiting for another rank: for a late sender or "
        "receiver, also by probing or polling; in a collective of any kind, also on a file; or in "
        "one-sided synchronisation. Each row names the rank that was late, and the function in "
        "which that rank spent longer than the waiting one since they last met. If that is an MPI "
        "function, the late rank was itself kept waiting.\n"
        "The critical path is the chain of work that sets the time from MPI_Init to MPI_Finalize. "
        "A function's imbalance is its time on that path less its mean time on a thread: what "
        "spreading it evenly could gain.",
    .analysis = &waits_analysis,
    .report = report_waits};
REGISTER_COMMAND(command);
