/* tprof omp: which parallel region is unbalanced, and where threads wait for locks. */
#include "tools/tprof/cli/command.h"
#include "common/base/sort.h"
#include "tools/tprof/output/cells.h"
#include "tools/tprof/topics/omp/openmp.h"

#include <math.h>
#include <string.h>

#define TEXT_ROWS 15

static struct table *add_table(struct report *report, const char *key, const char *title,
                               const struct column *columns)
{
    struct table *table = report_table(report, key, title, columns);

    table->text_rows = TEXT_ROWS;
    return table;
}

static void add_facts(struct report *report, const struct trace *trace, const struct openmp *openmp)
{
    const struct omp_process *mean = &openmp->mean;
    const char *remark = openmp->measured > 1 ? "mean of the ranks" : NULL;

    report_fact(report, "imbalance_s", "OpenMP imbalance", UNIT_SECONDS,
                cell_ticks(trace, mean->imbalance), remark);
    report_fact(report, "serial_s", "Serial time", UNIT_SECONDS, cell_ticks(trace, mean->serial),
                remark);
    report_fact(report, "serial_outside_mpi_s", trace->has_mpi ? "  outside MPI" : NULL,
                UNIT_SECONDS, cell_ticks(trace, mean->serial_outside_mpi), NULL);
    report_fact(report, "lock_wait_s", "Waiting for locks", UNIT_SECONDS,
                cell_ticks(trace, mean->lock_wait),
                isnan(mean->lock_wait) ? NULL : "all threads of a rank");
}

static json_t *cell_team(const struct omp_region *region)
{
    if (region->smallest_team == NONE)
        return cell_text(NULL);
    if (region->smallest_team == region->largest_team)
        return cell_format("%u", region->largest_team);
    return cell_format("%u-%u", region->smallest_team, region->largest_team);
}

static void add_regions(struct report *report, const struct trace *trace,
                        const struct openmp *openmp)
{
    bool has_ranks = openmp->measured > 1;
    const struct column columns[] = {{NULL, "Region", UNIT_TEXT},
                                     {"name", NULL, UNIT_TEXT},
                                     {"calls", "Calls", UNIT_COUNT},
                                     {"time_s", "Time", UNIT_SECONDS},
                                     {NULL, "Team", UNIT_TEXT},
                                     {"team_size", NULL, UNIT_NUMBER},
                                     {"min_team_size", NULL, UNIT_ID},
                                     {"max_team_size", NULL, UNIT_ID},
                                     {"imbalance_s", "Imbalance", UNIT_SECONDS},
                                     {"imbalance_share", "Share", UNIT_FRACTION},
                                     {"gain_s", "Gain", UNIT_SECONDS},
                                     {"worst_rank", has_ranks ? "Worst rank" : NULL, UNIT_ID},
                                     {"nested", NULL, UNIT_FLAG},
                                     {"file", NULL, UNIT_TEXT},
                                     {"line", NULL, UNIT_ID},
                                     {0}};
    struct table *table =
        add_table(report, "regions",
                  has_ranks ? "Parallel regions: calls of all ranks, times of the mean rank"
                            : "Parallel regions",
                  columns);

    table->name_last = true;
    EACH (region, openmp->regions) {
        const struct function *function = &trace->functions.items[region->function];
        uint32_t worst = region->worst_process;

        TABLE_ADD(table, cell_label(0, function->name, ""), cell_text(function->name),
                  cell_count(region->calls), cell_ticks(trace, region->time), cell_team(region),
                  cell_number(region->mean_team), cell_id(region->smallest_team),
                  cell_id(region->smallest_team != NONE ? region->largest_team : NONE),
                  cell_ticks(trace, region->imbalance),
                  cell_number(region->time > 0 ? region->imbalance / region->time : NAN),
                  cell_ticks(trace, region->gain),
                  cell_id(worst != NONE ? trace->processes.items[worst].rank : NONE),
                  json_boolean(region->is_nested),
                  cell_text(function->line > 0 ? function->file : NULL),
                  cell_id(function->line > 0 ? function->line : NONE));
    }
    if (openmp->regions.count > 0)
        report_paragraph(report, "Imbalance is the time that the mean thread waits at barriers, "
                                 "and Gain what perfect balance would save at most.");
}

static void add_barriers(struct report *report, const struct trace *trace,
                         const struct openmp *openmp)
{
    static const struct column columns[] = {{NULL, "Barrier", UNIT_TEXT},
                                            {"name", NULL, UNIT_TEXT},
                                            {"imbalance_s", "Imbalance", UNIT_SECONDS},
                                            {"region", NULL, UNIT_TEXT},
                                            {0}};
    struct table *table = add_table(report, "barriers", "Barriers", columns);

    table->name_last = true;
    /* With one barrier to a region it would repeat the table above. */
    table->not_in_text = openmp->barriers.count <= openmp->regions.count;
    EACH (barrier, openmp->barriers)
        TABLE_ADD(table, cell_label(0, trace->functions.items[barrier->function].name, ""),
                  cell_function(trace, barrier->function), cell_ticks(trace, barrier->imbalance),
                  cell_function(trace, barrier->region));
}

static void add_locks(struct report *report, const struct trace *trace, const struct openmp *openmp)
{
    static const struct column columns[] = {{NULL, "Where", UNIT_TEXT},
                                            {"name", NULL, UNIT_TEXT},
                                            {"site", NULL, UNIT_TEXT},
                                            {"calls", "Calls", UNIT_COUNT},
                                            {"wait_s", "Wait", UNIT_SECONDS},
                                            {"longest_wait_s", "Longest", UNIT_SECONDS},
                                            {0}};
    struct table *table =
        add_table(report, "locks", "Waits for locks and conditions, on all threads", columns);

    table->name_last = true;
    EACH (lock, openmp->locks) {
        const char *name = trace->functions.items[lock->function].name;
        const char *site = trace_site_text(trace, lock->site);
        char *place = site != NULL ? xasprintf(" at %s", site) : NULL;

        TABLE_ADD(table, cell_label(0, name, place ?: ""), cell_text(name), cell_text(site),
                  cell_count(lock->calls), cell_ticks(trace, lock->wait),
                  cell_ticks(trace, lock->longest_wait));
        free(place);
    }
}

static void add_threads(struct report *report, const struct trace *trace,
                        const struct openmp *openmp)
{
    bool teams = openmp->has_regions;
    const struct column columns[] = {{"rank", "Rank", UNIT_ID},
                                     {"thread", "Thread", UNIT_ID},
                                     {"parallel_s", teams ? "In regions" : NULL, UNIT_SECONDS},
                                     {"barrier_wait_s", teams ? "Barriers" : NULL, UNIT_SECONDS},
                                     {"task_wait_s", teams ? "Task waits" : NULL, UNIT_SECONDS},
                                     {"lock_wait_s", "Locks", UNIT_SECONDS},
                                     {0}};
    struct table *table = add_table(report, "threads", "Threads and their waits", columns);

    EACH (thread, openmp->threads) {
        const struct location *location = &trace->locations.items[thread->location];
        bool is_measured = openmp->processes[location->process].is_measured;

        TABLE_ADD(table, cell_id(location->rank), cell_id(location->thread),
                  cell_ticks(trace, is_measured ? thread->in_teams : NAN),
                  cell_ticks(trace, is_measured ? thread->barrier_wait : NAN),
                  cell_ticks(trace, is_measured ? thread->task_wait : NAN),
                  cell_ticks(trace, thread->lock_wait));
    }
}

static bool lacks_posix_locks(const struct trace *trace)
{
    bool has_threads = false;

    EACH (function, trace->functions) {
        if (function->paradigm != OTF2_PARADIGM_PTHREAD)
            continue;
        if (function->role == OTF2_REGION_ROLE_WRAPPER)
            return false;
        has_threads = true;
    }
    return has_threads;
}

static void note_omissions(struct report *report, const struct process *process)
{
    EACH (property, process->properties) {
        if (strcmp(property->name, PROPERTY_OPENMP_UNSEEN) == 0)
            report_note(report, "%s", property->text);
        else if (strcmp(property->name, PROPERTY_OPENMP_PAUSED_FORK) == 0)
            report_note(report,
                        "A parallel region that began in a pause and outlasted it was not "
                        "recorded, so its imbalance is left out and serial time is unknown.");
    }
}

static void add_notes(struct report *report, const struct trace *trace, const struct openmp *openmp)
{
    for (size_t i = 0; i < trace->processes.count; i++)
        if (openmp->processes[i].missing != NULL)
            report_note(report, "OpenMP constructs were not recorded: %s.",
                        openmp->processes[i].missing);
    EACH (process, trace->processes)
        if (process->selected)
            note_omissions(report, process);
    if (openmp->mean.missing != NULL && openmp->has_regions)
        report_note(report, "The figures cover only the processes whose constructs were recorded.");
    if (openmp->mean.missing == NULL && !openmp->has_regions)
        report_note(report, "No OpenMP parallel region was recorded.");
    if (lacks_posix_locks(trace))
        report_note(report, "No wait for a POSIX mutex, condition or barrier was recorded: "
                            "tracerun --collect locks records them.");
}

static int report_omp(const struct call *call, struct trace *trace, struct report *report)
{
    const struct openmp *openmp = trace_result(trace, &openmp_analysis);

    (void)call;
    add_facts(report, trace, openmp);
    add_regions(report, trace, openmp);
    add_barriers(report, trace, openmp);
    add_locks(report, trace, openmp);
    add_threads(report, trace, openmp);
    add_notes(report, trace, openmp);
    return STATUS_OK;
}

static const struct command omp = {
    .name = "omp",
    .summary = "which parallel region is unbalanced, and where threads wait for locks",
    .description =
        "Shows each OpenMP parallel region with its calls, its time, the size of its team, its "
        "imbalance and what perfect balance would gain; the time outside parallel regions; and "
        "the time that threads wait for locks.\n"
        "A region's imbalance is the time that its threads wait at barriers, divided by their "
        "number. Tasks that a thread runs at a barrier are work. Waits for POSIX mutexes, "
        "conditions and barriers need a run with tracerun --collect locks.",
    .analysis = &openmp_analysis,
    .report = report_omp,
};
REGISTER_COMMAND(omp);
