#include "tools/tprof/diagnosis/info/cost.h"

#include "common/base/sort.h"
#include "tools/tprof/topics/profile/profile.h"
#include "tools/tprof/topics/profile/sampled/stacks.h"

#include <math.h>
#include <string.h>

/* From this share of the elapsed time on, recording distorts a run. */
#define COST_WARNING 0.05
/* Starting to record takes a millisecond or two, which no remedy saves. */
#define LEAST_SECONDS 0.005
/* A conversion is mentioned by itself only if it is also this long. */
#define LONG_CONVERSION_SECONDS 1
/* With fewer events in the archive, --detail would hardly shorten it. */
#define MANY_EVENTS 200000
/* Fewer calls are not what makes the setting up of names, threads and files take long. */
#define MANY_CALLS 10000
/* Most of a sample's cost is the kernel's interrupt and signal, which a process cannot time. This
 * lies between what they take on real and on virtual machines. */
#define SAMPLE_SECONDS 20e-6

/* Each is in seconds, for the thread or process on which it is largest, or NAN if not known. */
struct cost {
    double events, samples, conversion;
    double setup; /* a part of `events` */
};

static double cost_of_events(const struct trace *trace, const struct process *process)
{
    const struct properties *properties = &process->properties;
    double words = property_number(properties, PROPERTY_MOST_WORDS);

    /* Without that count, each event is taken for one word. */
    for (uint32_t i = process->first; i < process->end; i++)
        words = fmax(words, (double)trace->locations.items[i].found.recorded);
    return 1e-9 * (words * property_number(properties, PROPERTY_EVENT_COST_NS) +
                   fmax(0, property_number(properties, PROPERTY_SETUP_COST_NS)));
}

static double cost_of_samples(struct trace *trace)
{
    const struct stacks *stacks = stacks_of(trace, LIBRARIES_CLOSED);
    double most = 0;

    if (stacks == NULL || !(stacks->seconds > 0))
        return 0;
    EACH (thread, stacks->threads)
        most = fmax(most, thread->seconds);
    return SAMPLE_SECONDS * (double)stacks->samples * most / stacks->seconds;
}

static struct cost estimate_cost(struct trace *trace)
{
    struct cost cost = {NAN, cost_of_samples(trace), NAN, 0};

    EACH (process, trace->processes) {
        if (!process->selected)
            continue;
        cost.events = fmax(cost.events, cost_of_events(trace, process));
        cost.setup =
            fmax(cost.setup, 1e-9 * property_number(&process->properties, PROPERTY_SETUP_COST_NS));
        EACH (property, process->properties)
            if (strcmp(property->name, PROPERTY_CONVERSION_COST_NS) == 0)
                cost.conversion = fmax(
                    cost.conversion,
                    1e-9 * property_number(&(struct properties){property, 1, 1}, property->name));
    }
    return cost;
}

static const struct remedy {
    const char *kind; /* as function_kind gives it; NULL for all other kinds */
    const char *calls, *advice;
} REMEDIES[] = {
    {"mpi", "MPI calls",
     "Filters do not apply to MPI. Record only some steps, with tracerun --paused and "
     "MPI_Pcontrol, or leave MPI out with --collect -mpi and let samples show it."},
    {"openmp", "OpenMP constructs",
     "Record only some steps, with tracerun --paused and tprof_resume, or leave OpenMP out with "
     "--collect -openmp."},
    {"io", "calls of file I/O", "tracerun --collect -io leaves them out."},
    {"gpu", "calls of OpenCL", "Leave gpu out of tracerun --collect."},
    {"thread", "calls on threads and locks", "tracerun --collect -threads,-locks leaves them out."},
    {NULL, "calls of functions and phases",
     "tprof summary --sort calls lists them, and tracerun --filter leaves them out."}};

static size_t remedy_for(const struct function *function)
{
    size_t i = 0;

    while (REMEDIES[i].kind != NULL && strcmp(REMEDIES[i].kind, function_kind(function)) != 0)
        i++;
    return i;
}

/* Names the kind of call that is made most often, and how to record less of it. */
static char *advise_on_events(struct trace *trace, struct cost cost)
{
    struct profile_totals totals = profile_totals(trace_result(trace, &profile_analysis), trace);
    struct {
        uint64_t calls;
        struct profile_row most;
    } kinds[COUNT_OF(REMEDIES)] = {0};
    size_t worst = 0;

    EACH (total, totals) {
        size_t kind = remedy_for(&trace->functions.items[total->sum.function]);

        kinds[kind].calls += total->sum.calls;
        if (total->sum.calls > kinds[kind].most.calls)
            kinds[kind].most = total->sum;
        worst = kinds[kind].calls > kinds[worst].calls ? kind : worst;
    }
    profile_totals_free(&totals);
    if (cost.setup > cost.events / 2 && kinds[worst].calls < MANY_CALLS)
        return xstrdup(" Most of that is for setting up, which matters less in a longer run.");
    if (kinds[worst].calls == 0)
        return xstrdup("");
    return xasprintf(" The run has %s %s, and %s is the most frequent. %s",
                     in_words(UNIT_COUNT, (double)kinds[worst].calls).text, REMEDIES[worst].calls,
                     trace->functions.items[kinds[worst].most.function].label,
                     REMEDIES[worst].advice);
}

static bool has_many_events(const struct trace *trace)
{
    EACH (process, trace->processes) {
        uint64_t events = 0;

        for (uint32_t i = process->first; i < process->end; i++)
            events += trace->locations.items[i].found.events;
        if (events > MANY_EVENTS)
            return true;
    }
    return false;
}

static void warn(struct report *report, struct trace *trace, struct cost cost, double elapsed)
{
    double share = (cost.events + cost.samples) / elapsed;

    if (share > COST_WARNING && cost.events + cost.samples > LEAST_SECONDS) {
        char *advice = cost.samples > cost.events
                           ? xstrdup(" Most of that is for samples: lower tracerun --sample-rate.")
                           : advise_on_events(trace, cost);

        report_note(report,
                    "Warning: recording took about %s of the run, which is more than 5%%.%s",
                    in_words(UNIT_FRACTION, share).text, advice);
        free(advice);
    }
    if (cost.conversion > COST_WARNING * elapsed && has_many_events(trace) &&
        (cost.conversion > LONG_CONVERSION_SECONDS || share > COST_WARNING))
        report_note(report,
                    "Converting the events took %s more when the program ended. tracerun --detail "
                    "1M keeps fewer single events to convert, and the same totals.",
                    in_words(UNIT_SECONDS, cost.conversion).text);
}

void report_cost(struct report *report, struct trace *trace, double elapsed)
{
    struct cost cost = estimate_cost(trace);
    double recording = cost.events + cost.samples, conversion = fmax(0, cost.conversion);
    double share = (recording + conversion) / (elapsed + conversion);
    bool has_parts = !isnan(recording) && !isnan(cost.conversion);
    char *whole = xasprintf(has_parts ? "%s of the run and its conversion"
                                      : "%s of the run, estimated for the busiest thread",
                            in_words(UNIT_FRACTION, share).text);
    char *part = xasprintf("%s of elapsed, estimated for the busiest thread",
                           in_words(UNIT_FRACTION, recording / elapsed).text);

    report_fact(report, "overhead_s", "Tracer's cost", UNIT_SECONDS,
                cell_number(recording + conversion), isnan(recording) ? NULL : whole);
    report_fact(report, "overhead", NULL, UNIT_FRACTION, cell_number(share), NULL);
    report_fact(report, "recording_s", has_parts ? "  Recording" : NULL, UNIT_SECONDS,
                cell_number(recording), part);
    report_fact(report, "conversion_s", has_parts ? "  Conversion" : NULL, UNIT_SECONDS,
                cell_number(cost.conversion), "of processor time, after the program's end");
    warn(report, trace, cost, elapsed);
    free(whole);
    free(part);
}
