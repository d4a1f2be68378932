#include "tools/tprof/diagnosis/info/cost.h"

#include "common/base/sort.h"

#include <math.h>

#define COST_WARNING 0.05

static double cost_of(const struct trace *trace, const struct process *process)
{
    const struct properties *properties = &process->properties;
    double cost = NAN;

    for (uint32_t i = process->first; i < process->end; i++)
        cost = fmax(cost, (double)trace->locations.items[i].found.recorded * 1e-9 *
                              property_number(properties, PROPERTY_EVENT_COST_NS));
    return cost + 1e-9 * fmax(0, property_number(properties, PROPERTY_SETUP_COST_NS));
}

void report_cost(struct report *report, struct trace *trace, double elapsed)
{
    double cost = NAN;

    EACH (process, trace->processes)
        if (process->selected)
            cost = fmax(cost, cost_of(trace, process));

    struct words share = in_words(UNIT_FRACTION, cost / elapsed);
    char *remark = xasprintf("%s of the run, estimated for the busiest thread", share.text);

    report_fact(report, "overhead_s", "Tracer's cost", UNIT_SECONDS, cell_number(cost),
                isnan(cost) ? NULL : remark);
    report_fact(report, "overhead", NULL, UNIT_FRACTION, cell_number(cost / elapsed), NULL);
    if (cost / elapsed > COST_WARNING)
        report_note(report,
                    "Warning: recording took about %s of the run, which is more than 5%%. tprof "
                    "summary --sort calls shows what is called most. tracerun --filter leaves out "
                    "functions and phases, and --collect other kinds of calls.",
                    share.text);
    free(remark);
}
