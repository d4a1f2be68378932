#include "tools/tprof/web/result_facts.h"

#include "common/base/sort.h"
#include "tools/tprof/cli/result.h"
#include "tools/tprof/output/report.h"
#include "tools/tprof/reader/analysis.h"
#include "tools/tprof/reader/gaps.h"

#include <math.h>
#include <stdlib.h>

struct facts {
    const char *state, *remark, *command;
    uint32_t ranks;    /* 0 if unknown */
    uint64_t start_ns; /* 0 if unknown */
    double elapsed;
    bool is_approximate;
};

/* Microseconds since 1970 fit into a number of JavaScript. */
static json_t *facts_json(struct facts facts)
{
    return json_pack("{ss so so so so so sb}", "state", facts.state, "remark",
                     cell_text(facts.remark), "command", cell_text(facts.command), "ranks",
                     facts.ranks > 0 ? cell_count(facts.ranks) : json_null(), "started_us",
                     facts.start_ns > 0 ? cell_count(facts.start_ns / 1000) : json_null(),
                     "elapsed_s", cell_number(facts.elapsed), "is_approximate",
                     facts.is_approximate);
}

/* Frees `error`. */
static json_t *unreadable(char *error)
{
    json_t *json =
        facts_json((struct facts){.state = "unreadable", .remark = error, .elapsed = NAN});

    free(error);
    return json;
}

static json_t *facts_of_spool(const struct spool_glance *glance)
{
    bool has_span = glance->start_ns > 0 && glance->end_ns >= glance->start_ns;

    return facts_json((struct facts){
        .state = glance->is_running ? "running"
                 : glance->has_died ? "died"
                                    : "finished",
        .command = glance->command,
        .ranks = glance->ranks,
        .start_ns = glance->start_ns,
        .elapsed = has_span ? (double)(glance->end_ns - glance->start_ns) / 1e9 : NAN,
        .is_approximate = true});
}

static const char *state_of(const struct trace *trace)
{
    unsigned gaps = gaps_of_trace(trace);

    if (gaps & GAP_DIED)
        return "died";
    if (gaps & GAP_DAMAGED || has_damaged_samples(trace))
        return "damaged";
    return is_complete(trace) ? "finished" : "incomplete";
}

/* Only tprof's own archives are known to last exactly from their first event to their last. */
static json_t *facts_of_trace(const struct trace *trace)
{
    const struct process *failed = failed_rank(trace);
    char *remark =
        failed == NULL
            ? NULL
            : xasprintf("exit status %s", property_text(&failed->properties, PROPERTY_EXIT_STATUS));
    struct facts facts = {.state = state_of(trace),
                          .remark = remark,
                          .ranks = trace->rank_count,
                          .start_ns = trace->realtime,
                          .elapsed = trace_seconds(trace, (double)trace->length),
                          .is_approximate =
                              property_text(&trace->properties, PROPERTY_FORMAT) == NULL};

    EACH (process, trace->processes)
        facts.command = facts.command ?: property_text(&process->properties, PROPERTY_COMMAND);

    json_t *json = facts_json(facts);

    free(remark);
    return json;
}

static json_t *facts_of_archive(const char *path, bool *is_read)
{
    char *error = NULL;
    struct trace *trace = trace_open(path, &error);

    if (trace != NULL) {
        trace_check_files(trace);
        error = trace_read_error(trace);
    }
    *is_read = trace != NULL && error == NULL;

    json_t *json = *is_read ? facts_of_trace(trace) : unreadable(error);

    trace_close(trace);
    return json;
}

json_t *result_facts(const char *path, bool *is_lasting)
{
    struct spool_glance glance;
    char *error = NULL;
    bool is_read;

    *is_lasting = false;
    if (!result_is_unfinished(path))
        return facts_of_archive(path, is_lasting);
    if (!result_glance(path, &glance, &error))
        return unreadable(error);

    json_t *json = glance.is_archived ? facts_of_archive(path, &is_read) : facts_of_spool(&glance);

    free(glance.command);
    return json;
}
