/* tprof info: what a run was, whether its result is whole, and where its processes stood. */
#include "common/base/sort.h"
#include "tools/tprof/cli/command.h"
#include "tools/tprof/cli/notes.h"
#include "tools/tprof/output/cells.h"
#include "tools/tprof/reader/gaps.h"
#include "tools/tprof/reader/summed.h"

#include <math.h>
#include <string.h>
#include <time.h>

#define COST_WARNING 0.05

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

/* Reading every event finds the damage; this also picks up the program's name. */
struct program {
    const char *name;
};

static void *create_program(const struct trace *trace)
{
    (void)trace;
    return xcalloc(1, sizeof(struct program));
}

static void *begin_program(void *result, const struct cursor *at)
{
    (void)result;
    return create_program(at->trace);
}

static void see_program(void *local, const struct cursor *at, const struct event *event)
{
    (void)at;
    if (event->kind == EVENT_PROGRAM_BEGIN)
        ((struct program *)local)->name = event->program;
}

static void merge_program(void *result, void *local, const struct cursor *at)
{
    struct program *program = result;

    (void)at;
    program->name = program->name ?: ((struct program *)local)->name;
    free(local);
}

static const struct analysis program_analysis = {.reads = READS_EVENTS,
                                                 .events = EVENTS_PROGRAM,
                                                 .create = create_program,
                                                 .begin = begin_program,
                                                 .event = see_program,
                                                 .merge = merge_program,
                                                 .destroy = free};

static json_t *text_of(const struct properties *properties, const char *name)
{
    return cell_text(property_text(properties, name));
}

static json_t *whole_number(double number)
{
    return fabs(number) < 0x1p63 ? json_integer((json_int_t)number) : json_null();
}

static json_t *count_in(const struct properties *properties, const char *name)
{
    return whole_number(property_number(properties, name));
}

/* The sums over the selected processes. */
struct run_totals {
    uint64_t events, first, last;
    uint32_t threads;
    double lost, repairs, paused;
    double cost, cost_share; /* on the thread where the tracer's share is largest */
    const char *command;
};

static struct run_totals sum_process(const struct trace *trace, const struct process *process)
{
    const struct properties *properties = &process->properties;
    struct run_totals run = {.lost = lost_events(process),
                             .repairs = fmax(0, property_number(properties, PROPERTY_REPAIRS)),
                             .paused = paused_seconds(trace, process),
                             .cost = NAN,
                             .command = property_text(properties, PROPERTY_COMMAND)};

    process_span(trace, process, &run.first, &run.last);
    for (uint32_t i = process->first; i < process->end; i++) {
        const struct location *location = &trace->locations.items[i];

        run.events += location->found.events;
        run.threads += location->kind == LOCATION_THREAD;
        run.cost = fmax(run.cost, (double)location->found.recorded * 1e-9 *
                                      property_number(properties, PROPERTY_EVENT_COST_NS));
    }
    run.cost += 1e-9 * fmax(0, property_number(properties, PROPERTY_SETUP_COST_NS));
    return run;
}

static struct run_totals sum_run(const struct trace *trace)
{
    struct run_totals run = {.first = UINT64_MAX, .cost = NAN};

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
        run.cost = fmax(run.cost, own.cost);
        run.command = run.command ?: own.command;
    }
    run.first = run.first < run.last ? run.first : run.last;
    run.cost_share = run.cost / trace_seconds(trace, (double)(run.last - run.first));
    return run;
}

static json_t *start_time(const struct trace *trace)
{
    time_t seconds = (time_t)(trace->realtime / 1000000000);
    struct tm parts;
    char text[64];

    if (trace->realtime == 0 || gmtime_r(&seconds, &parts) == NULL)
        return json_null();
    strftime(text, sizeof text, "%Y-%m-%d %H:%M:%S UTC", &parts);
    return cell_text(text);
}

static void add_rank_facts(struct report *report, const struct trace *trace)
{
    bool *missing = xcalloc(trace->processes.count, sizeof *missing);
    json_t *list = json_array(), *hosts = json_array();
    bool *used = xcalloc(trace->hosts.count, sizeof *used);

    EACH (process, trace->processes) {
        missing[process->rank] = process->is_rank && !process->recorded;
        if (missing[process->rank])
            json_array_append_new(list, cell_id(process->rank));
        if (process->selected && process->host != NONE && !used[process->host]) {
            used[process->host] = true;
            json_array_append_new(hosts, cell_text(trace->hosts.items[process->host]));
        }
    }

    char *names = name_ranks(trace, missing), *remark = xasprintf("missing: %s", names);

    report_fact(report, "rank_count", "Ranks", UNIT_COUNT, cell_count(trace->rank_count),
                json_array_size(list) > 0 ? remark : NULL);
    report_fact(report, "missing_ranks", NULL, UNIT_TEXT, list, NULL);
    report_fact(report, "host_count", "Hosts", UNIT_COUNT, cell_count(json_array_size(hosts)),
                NULL);
    report_fact(report, "hosts", NULL, UNIT_TEXT, hosts, NULL);
    free(remark);
    free(names);
    free(used);
    free(missing);
}

static void add_cost(struct report *report, const struct run_totals *run)
{
    char *remark = xasprintf("%s of the run, estimated for the busiest thread",
                             in_words(UNIT_FRACTION, run->cost_share).text);

    report_fact(report, "overhead_s", "Tracer's cost", UNIT_SECONDS, cell_number(run->cost),
                isnan(run->cost) ? NULL : remark);
    report_fact(report, "overhead", NULL, UNIT_FRACTION, cell_number(run->cost_share), NULL);
    if (run->cost_share > COST_WARNING)
        report_note(report,
                    "Warning: recording took about %s of the run, which is more than 5%%. tprof "
                    "summary --sort calls shows what is called most. tracerun --filter leaves out "
                    "functions and phases, and --collect other kinds of calls.",
                    in_words(UNIT_FRACTION, run->cost_share).text);
    free(remark);
}

static void add_detail(struct report *report, const struct trace *trace)
{
    struct stretches windows = trace_windows(trace);
    char *remark = xasprintf("of the run, in %zu %s; the totals cover all of it", windows.count,
                             windows.count == 1 ? "window" : "windows");

    report_fact(report, "detail_share", trace_is_summed(trace) ? "Single events" : NULL,
                UNIT_FRACTION, cell_number(trace_detail_share(trace)), remark);
    if (trace_is_summed(trace))
        report_note(report, "To keep every event, run with tracerun --detail all, or set "
                            "TPROF_DETAIL=all. --detail-from and --detail-for keep one stretch.");
    free(remark);
}

static void add_windows(struct report *report, const struct trace *trace)
{
    struct stretches windows = trace_windows(trace);
    struct table *table = report_table(report, "windows", "When all threads have single events",
                                       (const struct column[]){{"from_s", "From", UNIT_SECONDS},
                                                               {"to_s", NULL, UNIT_SECONDS},
                                                               {"length_s", "For", UNIT_SECONDS},
                                                               {0}});

    table->text_rows = 8;
    EACH (window, windows)
        TABLE_ADD(table, cell_ticks(trace, (double)window->begin),
                  cell_ticks(trace, (double)window->end),
                  cell_ticks(trace, (double)(window->end - window->begin)));
}

static void add_facts(struct report *report, const struct trace *trace, const char *program)
{
    struct run_totals run = sum_run(trace);
    unsigned gaps = gaps_of_trace(trace);
    double violations = property_number(&trace->properties, PROPERTY_CLOCK_VIOLATIONS);
    const char *state = gaps & GAP_RUNNING                                 ? "running"
                        : gaps & GAP_DIED                                  ? "died"
                        : gaps & GAP_UNKNOWN_END                           ? "unknown"
                        : gaps & GAP_DAMAGED || has_damaged_samples(trace) ? "damaged"
                                                                           : "ended";

    report_heading(report, "Run");
    report_fact(report, "result", "Result", UNIT_TEXT, cell_text(trace->path), NULL);
    report_fact(report, "command", "Command", UNIT_TEXT, cell_text(run.command ?: program), NULL);
    report_fact(report, "creator", "Recorded by", UNIT_TEXT, cell_text(trace->creator), NULL);
    report_fact(report, "started", "Started", UNIT_TEXT, start_time(trace), NULL);
    report_fact(report, "elapsed_s", "Elapsed", UNIT_SECONDS,
                cell_ticks(trace, (double)(run.last - run.first)), NULL);
    report_fact(report, "state", "State", UNIT_TEXT, cell_text(state), NULL);
    report_fact(report, "complete", "Complete", UNIT_FLAG, json_boolean(is_complete(trace)), NULL);
    add_rank_facts(report, trace);
    report_fact(report, "thread_count", "Threads", UNIT_COUNT, cell_count(run.threads), NULL);
    report_fact(report, "events", "Events", UNIT_COUNT, cell_count(run.events),
                trace_is_summed(trace) ? "in the archive" : NULL);
    add_detail(report, trace);
    report_fact(report, "lost_events", "Lost events", UNIT_COUNT, whole_number(run.lost), NULL);
    report_fact(report, "repairs", run.repairs > 0 ? "Repaired calls" : NULL, UNIT_COUNT,
                whole_number(run.repairs), "closed without their return, as after longjmp");
    report_fact(report, "paused_s", run.paused > 0 ? "Paused" : NULL, UNIT_SECONDS,
                cell_number(run.paused), NULL);
    report_fact(report, "clock_violations", isnan(violations) ? NULL : "Clock violations",
                UNIT_COUNT, whole_number(violations), NULL);
    report_fact(report, "clock_checks", isnan(violations) ? NULL : "Clock checks", UNIT_COUNT,
                count_in(&trace->properties, PROPERTY_CLOCK_CHECKS),
                "sampled messages and collectives");
    add_cost(report, &run);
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

static int report_info(const struct call *call, struct trace *trace, struct report *report)
{
    const struct program *program = trace_result(trace, &program_analysis);

    (void)call;
    if (trace_samples(trace) != NULL)
        trace_result(trace_samples(trace), &program_analysis);
    trace_check_totals(trace);
    report_prefer_facts(report);
    add_facts(report, trace, program->name);
    add_processes(report, trace);
    add_threads(report, trace);
    add_losses(report, trace);
    add_windows(report, trace);
    report_recorder_notes(report, trace);
    return STATUS_OK;
}

static const struct command info = {
    .name = "info",
    .summary = "what the run was, and whether its result is whole",
    .description =
        "Prints the run's command, ranks, hosts and events, what was lost, paused or throttled, "
        "and an estimate of what recording cost. It reads every event, and so finds any damage.\n"
        "For a run that died it says in which function and MPI call each thread stood. For a run "
        "that is still alive it says where each stands now, and leaves the run alone.",
    .analysis = &program_analysis,
    .report = report_info};
REGISTER_COMMAND(info);
