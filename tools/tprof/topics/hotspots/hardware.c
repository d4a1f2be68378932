#include "tools/tprof/topics/hotspots/hardware.h"

#include "common/base/sort.h"
#include "tools/tprof/topics/profile/profile.h"

#include <math.h>
#include <string.h>

#define CACHE_LINE_BYTES 64

static double sum_of_counter(const struct profile *profile, size_t counter)
{
    double sum = NAN;

    EACH (thread, profile->threads)
        for (size_t i = 0; thread->counts != NULL && i < thread->count; i++)
            sum = fmax(sum, 0) + thread->counts[i * profile->counters.count + counter];
    return sum;
}

/* The sum of the first of `names` that was counted, or NAN. */
static double counted(const struct trace *trace, const struct profile *profile,
                      const char *const *names)
{
    for (; *names != NULL; names++)
        for (size_t i = 0; i < profile->counters.count; i++)
            if (strcmp(trace->metrics.items[profile->counters.items[i]].name, *names) == 0)
                return profile->is_incomplete.items[i] ? NAN : sum_of_counter(profile, i);
    return NAN;
}
#define COUNTED(...) counted(trace, profile, (const char *const[]){__VA_ARGS__, NULL})

static double seconds_in_view(const struct trace *trace)
{
    uint64_t longest = 0;

    for (uint32_t i = 0; i < trace->processes.count; i++) {
        uint64_t ticks = trace_time_in_view(trace, i, 0, trace->length);

        longest = trace->processes.items[i].selected && ticks > longest ? ticks : longest;
    }
    return trace_seconds(trace, (double)longest);
}

static const char *why_not_counted(const struct trace *trace, bool has_any, bool has_others)
{
    EACH (process, trace->processes) {
        const char *reason = property_text(&process->properties, PROPERTY_NO_HARDWARE_COUNTERS);

        if (reason != NULL)
            return reason;
        if (process->selected &&
            property_text(&process->properties, PROPERTY_INCOMPLETE_COUNTER) != NULL)
            return "counted only part of the time; tprof info says why";
    }
    return has_any ? "its counter was not recorded; tracerun --list shows those that exist"
           : has_others
               ? "tprof summary has other counters; these figures need tracerun --counters hardware"
               : "not counted; run with tracerun --counters hardware";
}

void snapshot_hardware(const struct snapshot *snapshot)
{
    struct report *report = snapshot->report;
    struct trace *trace = snapshot->trace;
    const struct profile *profile = trace_result(trace, &profile_analysis);
    double seconds = seconds_in_view(trace);
    double misses = COUNTED("cache-misses", "PAPI_L3_TCM", "LLC-load-misses");
    const struct {
        const char *key, *title;
        enum unit unit;
        double value;
        const char *remark;
    } facts[] = {
        {"hardware.ipc", "Instructions per cycle", UNIT_NUMBER,
         COUNTED("instructions", "PAPI_TOT_INS") / COUNTED("cycles", "PAPI_TOT_CYC"), NULL},
        {"hardware.cache_misses", "Cache misses", UNIT_COUNT, misses, NULL},
        {"hardware.gflops", "GFLOPS", UNIT_NUMBER,
         COUNTED("PAPI_FP_OPS", "PAPI_DP_OPS", "PAPI_SP_OPS") / seconds / 1e9,
         "all ranks together"},
        {"hardware.memory_bandwidth", "Memory bandwidth", UNIT_RATE,
         misses * CACHE_LINE_BYTES / seconds, "an estimate: one line for each cache miss"},
    };
    size_t missing = 0;

    for (size_t i = 0; i < COUNT_OF(facts); i++)
        missing += !isfinite(facts[i].value);

    bool has_any = missing < COUNT_OF(facts);
    const char *reason = why_not_counted(trace, has_any, profile->counters.count > 0);

    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        bool is_known = isfinite(facts[i].value);

        report_fact(report, facts[i].key, has_any ? facts[i].title : NULL, facts[i].unit,
                    cell_number(is_known ? facts[i].value : NAN),
                    is_known ? facts[i].remark : reason);
    }
    if (!has_any)
        report_fact(report, NULL, "Hardware counters", UNIT_NUMBER, cell_number(NAN), reason);
    report_fact(report, "hardware.reason", NULL, UNIT_TEXT, cell_text(missing > 0 ? reason : NULL),
                NULL);
}
