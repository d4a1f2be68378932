#include "tools/tprof/reader/gaps.h"

#include "common/base/ranks.h"
#include "common/base/sort.h"
#include "tools/tprof/reader/reader.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

const struct process *failed_rank(const struct trace *trace)
{
    for (size_t i = 0; i < trace->processes.count; i++) {
        const struct process *process = &trace->processes.items[i];

        if (is_selected_rank(process) &&
            property_number(&process->properties, PROPERTY_EXIT_STATUS) > 0)
            return process;
    }
    return NULL;
}

double lost_events(const struct process *process)
{
    static const char PREFIX[] = PROPERTY_LOST_PREFIX;
    double lost = 0;

    EACH (property, process->properties)
        if (strncmp(property->name, PREFIX, strlen(PREFIX)) == 0)
            lost += fmax(0, strtod(property->text, NULL));
    return fmin(lost, 0x1p62);
}

double paused_seconds(const struct trace *trace, const struct process *process)
{
    double seconds = fmax(0, property_number(&process->properties, PROPERTY_PAUSED_SECONDS));

    for (uint32_t i = process->first; i < process->end; i++)
        seconds =
            fmax(seconds, trace_seconds(trace, (double)trace->locations.items[i].found.paused));
    return seconds;
}

unsigned gaps_of_process(const struct trace *trace, const struct process *process)
{
    const char *state = property_text(&process->properties, PROPERTY_STATE) ?: "";
    unsigned gaps = 0;

    if (!process->recorded)
        return process->is_rank ? GAP_UNRECORDED : 0;
    gaps |= strcmp(state, "died") == 0 ? GAP_DIED : 0;
    gaps |= strcmp(state, "unknown") == 0 ? GAP_UNKNOWN_END : 0;
    gaps |= strcmp(state, "running") == 0 ? GAP_RUNNING : 0;
    gaps |= property_text(&process->properties, PROPERTY_STOP_REASON) != NULL ? GAP_STOPPED : 0;
    gaps |= paused_seconds(trace, process) > 0 ? GAP_PAUSED : 0;
    gaps |= lost_events(process) > 0 ? GAP_LOST : 0;
    gaps |= why_mpi_unseen(trace, process) != NULL ? GAP_MPI_UNSEEN : 0;
    gaps |= trace->reader->gaps;
    for (uint32_t i = process->first; i < process->end; i++)
        gaps |= trace->locations.items[i].found.damage != NULL ? GAP_DAMAGED : 0;
    return gaps;
}

unsigned gaps_of_trace(const struct trace *trace)
{
    unsigned gaps = 0;

    EACH (process, trace->processes)
        gaps |= gaps_of_process(trace, process);
    return gaps;
}

unsigned gaps_of_ranks(const struct trace *trace)
{
    unsigned gaps = 0;

    for (uint32_t rank = 0; rank < trace->rank_count; rank++)
        gaps |= gaps_of_process(trace, &trace->processes.items[rank]);
    return gaps;
}

bool has_damaged_samples(const struct trace *trace)
{
    return trace->samples_damage != NULL ||
           (trace->samples != NULL && gaps_of_trace(trace->samples) & GAP_DAMAGED);
}

bool is_complete(const struct trace *trace)
{
    const char *claim = property_text(&trace->properties, PROPERTY_COMPLETE);

    return !has_damaged_samples(trace) && (claim == NULL || strcmp(claim, "true") == 0) &&
           (gaps_of_trace(trace) & GAPS_THAT_CUT) == 0;
}

bool has_position(const struct trace *trace, const struct location *location)
{
    unsigned gaps = gaps_of_process(trace, &trace->processes.items[location->process]);

    if (location->thread == 0 && gaps & (GAP_DIED | GAP_RUNNING) &&
        !(gaps & (GAP_STOPPED | GAP_DAMAGED)))
        return true;
    return property_text(&location->properties, PROPERTY_LAST_FUNCTION) != NULL ||
           property_text(&location->properties, PROPERTY_LAST_MPI_CALL) != NULL;
}

void process_span(const struct trace *trace, const struct process *process, uint64_t *first,
                  uint64_t *last)
{
    *first = UINT64_MAX;
    *last = 0;
    for (uint32_t i = process->first; i < process->end; i++) {
        const struct location_scan *found = &trace->locations.items[i].found;

        if (found->events > 0 && found->first < *first)
            *first = found->first;
        if (found->last > *last)
            *last = found->last;
    }
    if (*first > *last)
        *first = *last;
}

char *name_ranks(const struct trace *trace, const bool *chosen)
{
    char list[64];
    size_t count = 0, listed = ranks_print(list, sizeof list, chosen, trace->processes.count);
    bool all_ranks = true;

    for (size_t i = 0; i < trace->processes.count; i++) {
        count += chosen[i];
        all_ranks &= !chosen[i] || trace->processes.items[i].is_rank;
    }

    const char *noun = all_ranks   ? count > 1 ? "ranks" : "rank"
                       : count > 1 ? "processes"
                                   : "process";

    return listed < count ? xasprintf("%s %s and %zu more", noun, list, count - listed)
                          : xasprintf("%s %s", noun, list);
}
