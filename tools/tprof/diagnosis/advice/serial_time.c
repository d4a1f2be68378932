/* Advice on the time in which only the main thread of a rank works. */
#include "tools/tprof/diagnosis/advice/sources.h"

#include <string.h>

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

    uint32_t function = trace_path(trace, longest).function;
    char *where = is_root(&trace->functions.items[function])
                      ? xstrdup("functions that were not recorded (tracecc or samples name them)")
                      : trace_path_text(trace, longest, NAMED_PATH_DEPTH, NONE);

    *ARRAY_ADD(adviser->list) = (struct advice){
        "serial",
        "tree",
        gain,
        function,
        NONE,
        NONE,
        xasprintf("Serial section: for %s only the main thread works, most of all in %s. Run that "
                  "in parallel too.",
                  in_words(UNIT_SECONDS, serial).text, where)};
    free(where);
}
