#include "tools/tprof/output/cells.h"

#include "common/base/sort.h"

json_t *cell_ticks(const struct trace *trace, double ticks)
{
    return cell_number(trace_seconds(trace, ticks));
}

json_t *cell_function(const struct trace *trace, uint32_t function)
{
    return cell_text(function != NONE ? trace->functions.items[function].name : NULL);
}

json_t *cell_path(const struct trace *trace, uint32_t path)
{
    uint32_t functions[MAX_PATH_DEPTH + 1];
    size_t depth = trace_path_functions(trace, path, functions);
    json_t *names = json_array();

    for (size_t i = 0; i < depth; i++)
        json_array_append_new(names, cell_function(trace, functions[i]));
    return names;
}

bool has_own_functions(const struct trace *trace)
{
    EACH (function, trace->functions)
        if (function->paradigm == OTF2_PARADIGM_COMPILER)
            return true;
    return false;
}

void note_samples(struct report *report, struct trace *trace)
{
    if (!has_own_functions(trace) && trace_companion(trace, "samples") != NULL)
        report_note(report, "The program's own functions were sampled, not instrumented: tprof "
                            "hotspots shows them.");
}

void note_incomplete_waits(struct report *report, const struct trace *trace,
                           const struct waits *diagnosis)
{
    if (diagnosis->is_too_large)
        report_note(report, "There are too many MPI calls to find the waits: the limits are 134 "
                            "million on a thread and 4 billion messages in all.");
    else if (diagnosis->unmatched > 0)
        report_note(
            report,
            "%s messages and collectives lack their partners, so the waits are lower bounds.",
            in_words(UNIT_COUNT, (double)diagnosis->unmatched).text);
    else if (trace->has_mpi && !diagnosis->are_complete)
        report_note(report,
                    "Waits in calls that were not recorded to their end are unknown, so the "
                    "waits are lower bounds.");
}
