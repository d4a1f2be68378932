#include "tools/tprof/diagnosis/contention.h"

#include "common/base/sort.h"
#include "tools/tprof/diagnosis/readings.h"
#include "tools/tprof/reader/gaps.h"

#include <math.h>

/* The readings must span this much of the window to speak for it. */
#define LEAST_COVERED 0.5

/* The share of the window in which a process was kept off a processor, or NAN. The time between two
 * readings is taken to be all alike, and the time after the last to be like the rest. */
static double starved_share(const struct trace *trace, const struct process *process,
                            const struct waits *waits)
{
    const char *text = property_text(&process->properties, PROPERTY_STARVED_READINGS);

    if (text == NULL || process->first == process->end)
        return NAN;

    struct readings readings = {text, trace->locations.items[process->first].found.first, 0};
    double starved = 0, covered = 0;

    for (struct reading last = next_reading(&readings, trace), next;
         (next = next_reading(&readings, trace)).time != UINT64_MAX; last = next) {
        struct span part = overlap((struct span){last.time, next.time}, waits->window);

        if (part.begin >= part.end || next.value < last.value)
            continue;

        double ticks = (double)(process->selected
                                    ? trace_time_in_view(trace, process->rank, part.begin, part.end)
                                    : part.end - part.begin);

        covered += trace_seconds(trace, ticks);
        starved +=
            (double)(next.value - last.value) / 1e3 * ticks / (double)(next.time - last.time);
    }
    return covered > LEAST_COVERED * trace_seconds(trace, waits->length)
               ? fmin(1, starved / covered)
               : NAN;
}

static double seconds_waited(const struct trace *trace, const struct waits *waits, uint32_t process)
{
    return waits->is_too_large ? 0 : trace_seconds(trace, (double)waits->wait_time[process]);
}

/* `starved` has each process's seconds, and `all` is their sum over those that have enough to hold
 * others up. Any waiting that this does not explain is for a rank that is late by itself. */
static void add_losses(struct contention *contention, const struct trace *trace,
                       const struct waits *waits, const double *starved, double all)
{
    bool *is_held_up = xcalloc(trace->processes.count, sizeof *is_held_up);
    double least = HELD_UP_SHARE * trace_seconds(trace, waits->length);
    double longest_waits[2] = {0};

    for (uint32_t i = 0; i < trace->processes.count; i++) {
        double waited = seconds_waited(trace, waits, i);

        longest_waits[1] = fmax(longest_waits[1], fmin(longest_waits[0], waited));
        longest_waits[0] = fmax(longest_waits[0], waited);
    }
    for (uint32_t i = 0; i < trace->processes.count; i++) {
        if (isnan(starved[i]))
            continue;

        double of_others = all - (starved[i] >= least ? starved[i] : 0);
        double slack = fmax(0, seconds_waited(trace, waits, i) - of_others);
        double lost = fmax(0, starved[i] - slack);

        /* A rank with time to spare has cost the run no more than the others waited. */
        if (slack >= least)
            lost = fmin(lost, longest_waits[seconds_waited(trace, waits, i) == longest_waits[0]]);
        if (contention->loser == NONE || lost > contention->most_lost) {
            contention->most_lost = lost;
            contention->loser = i;
        }
        is_held_up[i] = lost >= least;
        contention->held_up += is_held_up[i];
        contention->all_lost += is_held_up[i] ? lost : 0;
    }
    if (contention->loser != NONE)
        is_held_up[contention->loser] = true;
    contention->ranks = name_ranks(trace, is_held_up);
    free(is_held_up);
}

struct contention find_contention(const struct trace *trace, const struct waits *waits)
{
    struct contention contention = {.longest = NAN, .worst = NONE, .loser = NONE};
    double *starved = xcalloc(trace->processes.count, sizeof *starved);
    double window = trace_seconds(trace, waits->length), all = 0;

    for (uint32_t i = 0; i < trace->processes.count; i++) {
        const struct process *process = &trace->processes.items[i];

        starved[i] = process->is_rank ? window * starved_share(trace, process, waits) : NAN;
        if (!isnan(starved[i]) && !(starved[i] <= contention.longest)) {
            contention.longest = starved[i];
            contention.worst = i;
        }
        all += starved[i] >= HELD_UP_SHARE * window ? starved[i] : 0;
    }
    add_losses(&contention, trace, waits, starved, all);
    free(starved);
    return contention;
}
