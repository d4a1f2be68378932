#include "tools/tprof/diagnosis/compare/rank_threads.h"

#include "common/base/sort.h"

static const struct location *location_of(const struct trace *trace,
                                          const struct lane_thread *thread)
{
    return &trace->locations.items[thread->profile->location];
}

/* The process itself if it is a rank, or else the rank that it descends from, or NONE. */
static uint32_t owning_rank(const struct trace *trace, uint32_t process)
{
    for (size_t steps = 0; process != NONE && steps < trace->processes.count; steps++) {
        if (trace->processes.items[process].is_rank)
            return process;
        process = trace->processes.items[process].parent;
    }
    return NONE;
}

static int by_start(const void *left, const void *right, void *trace)
{
    const struct location *a = location_of(trace, left), *b = location_of(trace, right);

    return COMPARE(a->found.first, b->found.first) ?: COMPARE(a, b);
}

static int by_lane(const void *left, const void *right)
{
    const struct lane_thread *a = left, *b = right;

    return COMPARE(a->lane, b->lane) ?: COMPARE(a->profile->location, b->profile->location);
}

/* Each thread takes the first lane that is free at its start. */
static void assign_lanes(struct rank_threads *rank, const struct trace *trace)
{
    ARRAY(uint64_t) ends = {0};

    *ARRAY_ADD(ends) = UINT64_MAX;
    qsort_r(rank->threads.items + 1, rank->threads.count - 1, sizeof *rank->threads.items, by_start,
            (void *)trace);
    for (size_t i = 1; i < rank->threads.count; i++) {
        struct lane_thread *thread = &rank->threads.items[i];
        const struct location_scan *life = &location_of(trace, thread)->found;

        for (thread->lane = 1; thread->lane < ends.count; thread->lane++)
            if (ends.items[thread->lane] <= life->first)
                break;
        *(thread->lane < ends.count ? &ends.items[thread->lane] : ARRAY_ADD(ends)) = life->last;
    }
    rank->lanes = (uint32_t)ends.count;
    SORT(rank->threads, by_lane);
    free(ends.items);
}

rank_threads_array threads_of_ranks(struct trace *trace)
{
    const struct profile *profile = trace_result(trace, &profile_analysis);
    rank_threads_array ranks = {0};
    struct map index = {0};

    /* The ranks' threads come before those of other processes. */
    EACH (thread, profile->threads) {
        uint32_t process = trace->locations.items[thread->location].process;
        uint32_t item = map_get(&index, owning_rank(trace, process));

        if (item == NONE && (trace->processes.items[process].is_rank || ranks.count == 0)) {
            item = map_number(&index, process);
            ARRAY_ADD(ranks)->rank = process;
        }
        ARRAY_ADD(ranks.items[item != NONE ? item : 0].threads)->profile = thread;
    }
    EACH (rank, ranks)
        assign_lanes(rank, trace);
    map_free(&index);
    return ranks;
}

void rank_threads_free(rank_threads_array *ranks)
{
    EACH (rank, *ranks)
        free(rank->threads.items);
    free(ranks->items);
}
