/* tprof info: what a run was, whether its result is whole, and where its processes stood. */
#include "common/base/sort.h"
#include "tools/tprof/cli/command.h"
#include "tools/tprof/cli/notes.h"
#include "tools/tprof/diagnosis/info/cost.h"
#include "tools/tprof/diagnosis/info/processes.h"
#include "tools/tprof/diagnosis/info/setup.h"
#include "tools/tprof/output/cells.h"
#include "tools/tprof/reader/gaps.h"
#include "tools/tprof/reader/summed.h"

#include <math.h>
#include <time.h>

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

/* A launcher may not pass the scheduler's variables on to other hosts, so any process will do. */
static const char *job_id(const struct trace *trace)
{
    const char *id = NULL;

    EACH (process, trace->processes)
        id = id ?: property_text(&process->properties, PROPERTY_JOB_ID);
    return id;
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
    report_fact(report, "host_count", "Hosts", UNIT_COUNT,
                json_array_size(hosts) > 0 ? cell_count(json_array_size(hosts)) : json_null(),
                NULL);
    report_fact(report, "hosts", NULL, UNIT_TEXT, hosts, NULL);
    free(remark);
    free(names);
    free(used);
    free(missing);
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

static void add_facts(struct report *report, struct trace *trace, const char *program)
{
    struct run_totals run = sum_processes(trace);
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
    report_fact(report, "job_id", job_id(trace) != NULL ? "Job" : NULL, UNIT_TEXT,
                cell_text(job_id(trace)), NULL);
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
                whole_number(property_number(&trace->properties, PROPERTY_CLOCK_CHECKS)),
                "sampled messages and collectives");
    report_cost(report, trace, trace_seconds(trace, (double)(run.last - run.first)));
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
    report_processes(report, trace);
    add_windows(report, trace);
    report_setup(report, trace);
    report_recorder_notes(report, trace);
    return STATUS_OK;
}

static const struct command info = {
    .name = "info",
    .summary = "what the run was, and whether its result is whole",
    .description =
        "Prints the run's command, job, ranks, hosts and events, what was lost, paused or "
        "throttled, "
        "an estimate of what recording cost, and what the run ran on: processor, MPI library, "
        "compiler, tuning variables and loaded libraries. It reads every event, and so finds any "
        "damage.\n"
        "For a run that died it says in which function and MPI call each thread stood. For a run "
        "that is still alive it says where each stands now, and leaves the run alone.",
    .analysis = &program_analysis,
    .report = report_info};
REGISTER_COMMAND(info);
