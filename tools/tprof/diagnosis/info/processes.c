#include "tools/tprof/diagnosis/info/processes.h"

#include "common/base/sort.h"
#include "tools/tprof/output/cells.h"
#include "tools/tprof/reader/gaps.h"

#include <math.h>
#include <string.h>

static const struct column PROCESS_COLUMNS[] = {{"rank", "Rank", UNIT_ID},
                                                {"host", "Host", UNIT_TEXT},
                                                {"state", "State", UNIT_TEXT},
                                                {"exit_status", "Status", UNIT_ID},
                                                {"pid", "PID", UNIT_ID},
                                                {"threads", "Threads", UNIT_COUNT},
                                                {"events", "Events", UNIT_COUNT},
                                                {"elapsed_s", "Elapsed", UNIT_SECONDS},
                                                {"cpu_s", "CPU", UNIT_SECONDS},
                                                {"peak_rss_bytes", "Memory", UNIT_BYTES},
                                                {"peak_virtual_bytes", NULL, UNIT_BYTES},
                                                {"cpus", "CPUs", UNIT_TEXT},
                                                {"command", NULL, UNIT_TEXT},
                                                {"parent", NULL, UNIT_ID},
                                                {"lost_events", NULL, UNIT_COUNT},
                                                {"paused_s", NULL, UNIT_SECONDS},
                                                {"last_function", NULL, UNIT_TEXT},
                                                {"last_mpi_call", NULL, UNIT_TEXT},
                                                {0}};

static const struct column THREAD_COLUMNS[] = {
    {"rank", NULL, UNIT_ID},       {"thread", NULL, UNIT_ID},
    {"name", NULL, UNIT_TEXT},     {"events", NULL, UNIT_COUNT},
    {"cpu_s", NULL, UNIT_SECONDS}, {"cpus", NULL, UNIT_TEXT},
    {"damage", NULL, UNIT_TEXT},   {0}};

static const struct column POSITION_COLUMNS[] = {{"rank", "Rank", UNIT_ID},
                                                 {"thread", "Thread", UNIT_ID},
                                                 {"function", "In function", UNIT_TEXT},
                                                 {"mpi_call", "In MPI call", UNIT_TEXT},
                                                 {"call_site", "Called at", UNIT_TEXT},
                                                 {0}};

static const struct column LOSS_COLUMNS[] = {{"rank", "Rank", UNIT_ID},
                                             {"lost_stopped", "After the stop", UNIT_COUNT},
                                             {"lost_reentry", "In signal handlers", UNIT_COUNT},
                                             {"lost_limit", "Past a limit", UNIT_COUNT},
                                             {"stop_s", "Missing from", UNIT_SECONDS},
                                             {"stop_reason", "Cause", UNIT_TEXT},
                                             {0}};

static json_t *text_of(const struct properties *properties, const char *name)
{
    return cell_text(property_text(properties, name));
}

json_t *whole_number(double number)
{
    return fabs(number) < 0x1p63 ? json_integer((json_int_t)number) : json_null();
}

static json_t *count_in(const struct properties *properties, const char *name)
{
    return whole_number(property_number(properties, name));
}

static struct run_totals sum_process(const struct trace *trace, const struct process *process)
{
    const struct properties *properties = &process->properties;
    struct run_totals run = {.lost = lost_events(process),
                             .repairs = fmax(0, property_number(properties, PROPERTY_REPAIRS)),
                             .paused = paused_seconds(trace, process),
                             .command = property_text(properties, PROPERTY_COMMAND)};

    process_span(trace, process, &run.first, &run.last);
    for (uint32_t i = process->first; i < process->end; i++) {
        const struct location *location = &trace->locations.items[i];

        run.events += location->found.events;
        run.threads += location->kind == LOCATION_THREAD;
    }
    return run;
}

struct run_totals sum_processes(const struct trace *trace)
{
    struct run_totals run = {.first = UINT64_MAX};

    EACH (process, trace->processes) {
        struct run_totals own = sum_process(trace, process);

        if (!process->selected)
            continue;
        run.events += own.events;
        run.first = own.events > 0 && own.first < run.first ? own.first : run.first;
        run.last = own.last > run.last ? own.last : run.last;
        run.threads += own.threads;
        run.lost += own.lost;
        run.repairs += own.repairs;
        run.paused = fmax(run.paused, own.paused);
        run.command = run.command ?: own.command;
    }
    run.first = run.first < run.last ? run.first : run.last;
    return run;
}

static void add_process(struct table *table, const struct trace *trace,
                        const struct process *process)
{
    const struct properties *own = &process->properties;
    const struct properties *main = &trace->locations.items[process->first].properties;
    struct run_totals run = sum_process(trace, process);

    TABLE_ADD(table, cell_id(process->rank),
              cell_text(process->host != NONE ? trace->hosts.items[process->host] : NULL),
              text_of(own, PROPERTY_STATE), count_in(own, PROPERTY_EXIT_STATUS),
              count_in(own, PROPERTY_PID), cell_count(run.threads), cell_count(run.events),
              cell_ticks(trace, (double)(run.last - run.first)),
              cell_number(property_number(own, PROPERTY_CPU_SECONDS)),
              count_in(own, PROPERTY_PEAK_RSS_BYTES), count_in(own, PROPERTY_PEAK_VIRTUAL_BYTES),
              text_of(main, PROPERTY_CPUS), cell_text(run.command), cell_id(process->parent),
              whole_number(run.lost), cell_number(run.paused),
              text_of(main, PROPERTY_LAST_FUNCTION), text_of(main, PROPERTY_LAST_MPI_CALL));
}

static void add_processes(struct report *report, const struct trace *trace)
{
    struct table *ranks = report_table(report, "ranks", "Ranks", PROCESS_COLUMNS);
    struct table *others = report_table(report, "processes", "Other processes", PROCESS_COLUMNS);

    ranks->text_rows = others->text_rows = 32;
    others->columns.items[0].title = "Number";
    EACH (column, others->columns)
        if (strcmp(column->key, "command") == 0)
            column->title = "Command";
    EACH (process, trace->processes)
        if (process->selected)
            add_process(process->is_rank ? ranks : others, trace, process);
}

static void add_threads(struct report *report, const struct trace *trace)
{
    struct table *positions = report_table(
        report, "positions",
        gaps_of_trace(trace) & GAP_RUNNING ? "Where each thread stands" : "Where each thread stood",
        POSITION_COLUMNS);
    struct table *threads = report_table(report, "threads", NULL, THREAD_COLUMNS);

    positions->text_rows = 64;
    threads->not_in_text = true;
    EACH (location, trace->locations) {
        const struct properties *own = &location->properties;

        if (!trace_selects(trace, location))
            continue;
        TABLE_ADD(threads, cell_id(location->rank), cell_id(location->thread),
                  cell_text(location->name), cell_count(location->found.events),
                  cell_number(property_number(own, PROPERTY_CPU_SECONDS)),
                  text_of(own, PROPERTY_CPUS), cell_text(location->found.damage));
        if (has_position(trace, location))
            TABLE_ADD(positions, cell_id(location->rank), cell_id(location->thread),
                      text_of(own, PROPERTY_LAST_FUNCTION), text_of(own, PROPERTY_LAST_MPI_CALL),
                      text_of(own, PROPERTY_LAST_CALL_SITE));
    }
}

static json_t *lost_in(const struct process *process, const char *name)
{
    return whole_number(fmax(0, property_number(&process->properties, name)));
}

static void add_losses(struct report *report, const struct trace *trace)
{
    struct table *losses = report_table(report, "losses", "Lost events", LOSS_COLUMNS);
    struct table *throttled = report_table(
        report, "throttled", "Throttled: no longer recorded once they proved too short",
        (const struct column[]){{"name", "Function", UNIT_TEXT}, {0}});

    losses->text_rows = 32;
    EACH (process, trace->processes)
        if (process->selected && gaps_of_process(trace, process) & (GAP_LOST | GAP_STOPPED))
            TABLE_ADD(losses, cell_id(process->rank), lost_in(process, PROPERTY_LOST_STOPPED),
                      lost_in(process, PROPERTY_LOST_REENTRY),
                      lost_in(process, PROPERTY_LOST_LIMIT),
                      cell_number(property_number(&process->properties, PROPERTY_STOP_SECONDS)),
                      text_of(&process->properties, PROPERTY_STOP_REASON));
    EACH (function, trace->functions)
        if (function->throttled)
            TABLE_ADD(throttled, cell_text(function->name));
}

void report_processes(struct report *report, const struct trace *trace)
{
    add_processes(report, trace);
    add_threads(report, trace);
    add_losses(report, trace);
}
