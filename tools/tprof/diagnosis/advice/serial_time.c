/* Advice on the time in which only the main thread of a rank works. */
#include "tools/tprof/diagnosis/advice/sources.h"
#include "tools/tprof/topics/profile/sampled/stacks.h"

#include <string.h>

/* The sampled function with most of the main threads' time directly within a recorded one, or else
 * that one itself. */
static uint32_t hottest_within(struct trace *trace, uint32_t recorded)
{
    const struct stacks *stacks = stacks_with_calls(trace);

    if (stacks == NULL)
        return recorded;

    double *seconds = xcalloc(trace->functions.count, sizeof *seconds);
    uint32_t hottest = recorded;

    EACH (location, trace->locations) {
        if (location->thread > 0 || !is_selected_rank(&trace->processes.items[location->process]))
            continue;

        const struct sampled_thread *thread = stacks_thread(stacks, location);

        for (size_t i = 0; i < hit_count(thread); i++) {
            const struct hit *hit = hit_at(thread, i);
            uint32_t call = stacks->ends[hit->context].call;
            uint32_t function = stacks_routine(stacks, hit->node)->function;

            if (call == NONE ? !is_root(&trace->functions.items[recorded]) : call != recorded)
                continue;
            seconds[function] += hit->seconds;
            hottest = seconds[function] > seconds[hottest] ? function : hottest;
        }
    }
    free(seconds);
    return hottest;
}

void advise_on_serial_time(struct adviser *adviser)
{
    const struct waits *waits = waits_of(adviser);

    if (adviser->workers <= 1 || waits->window_has_pause)
        return;

    const struct trace *trace = adviser->trace;
    const uint64_t *times = waits->serial_time.items;
    uint32_t longest = NONE;
    double serial = 0;

    for (uint32_t path = 0; path < waits->serial_time.count; path++) {
        const char *kind = function_kind(&trace->functions.items[trace_path(trace, path).function]);

        if (strcmp(kind, "io") == 0 || strcmp(kind, "gpu") == 0)
            continue;
        serial += mean_seconds(adviser, (double)times[path]);
        longest = longest == NONE || times[path] > times[longest] ? path : longest;
    }

    double gain = serial * (1 - 1 / adviser->workers);

    if (longest == NONE || !is_worth_advice(adviser, gain, MINOR_SHARE))
        return;

    uint32_t recorded = trace_path(trace, longest).function;
    uint32_t function = hottest_within(adviser->trace, recorded);
    char *where = !is_root(&trace->functions.items[recorded]) && function == recorded
                      ? trace_path_text(trace, longest, NAMED_PATH_DEPTH, NONE)
                      : xstrdup(function != recorded ? label_of(adviser, function)
                                                     : "functions that were not recorded (tracecc "
                                                       "or samples name them)");

    *ARRAY_ADD(adviser->list) = (struct advice){
        .kind = "serial",
        .command = "tree",
        .gain = gain,
        .function = function,
        .site = NONE,
        .rank = NONE,
        .text = xasprintf(
            "Serial section: for %s only the main thread works, most of all in %s. Run that "
            "in parallel too.",
            in_words(UNIT_SECONDS, serial).text, where),
        .rests_on_waiting = true};
    free(where);
}
