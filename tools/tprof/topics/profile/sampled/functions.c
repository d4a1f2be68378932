#include "tools/tprof/topics/profile/sampled/functions.h"

#include "common/base/sort.h"

#include <string.h>

struct thread_division divide_thread(const struct trace *trace, const struct stacks *stacks,
                                     const struct thread_profile *thread)
{
    const struct location *location = &trace->locations.items[thread->location];
    struct thread_division own = {stacks, stacks_thread(stacks, location), .root = NONE};

    for (size_t i = 0; i < thread->count; i++) {
        const struct profile_row *row = &thread->rows[i];
        const struct function *function = &trace->functions.items[row->function];

        own.root = is_root(function) ? row->function : own.root;
        division_add_own(&own.division, row->function, trace_seconds(trace, (double)row->exclusive),
                         is_leaf_call(function));
    }
    for (size_t i = 0; i < hit_count(own.samples); i++)
        division_add_sampled(&own.division, hit_call(&own, hit_at(own.samples, i)),
                             hit_at(own.samples, i)->seconds);
    division_settle(&own.division);
    return own;
}

struct divided_hit divide_hit(const struct thread_division *thread, const struct hit *hit)
{
    const struct stacks *stacks = thread->stacks;
    struct divided_hit divided = {hit_call(thread, hit),
                                  stacks_routine(stacks, hit->node)->function, 0};

    if (divided.function != divided.call && !stacks->ends[hit->context].is_in_leaf)
        divided.seconds = division_seconds(&thread->division, divided.call, stacks, hit);
    return divided;
}

static sampled_rows rows_of_thread(const struct trace *trace, const struct stacks *stacks,
                                   const struct thread_profile *profile, double *beside_calls)
{
    struct thread_division thread = divide_thread(trace, stacks, profile);
    struct map index = {0};
    sampled_rows rows = {0};

    for (size_t i = 0; i < hit_count(thread.samples); i++) {
        const struct hit *hit = hit_at(thread.samples, i);
        struct divided_hit divided = divide_hit(&thread, hit);

        if (divided.seconds == 0)
            continue;

        uint32_t row = map_number(&index, divided.function);

        if (rows.items == NULL || row == rows.count)
            ARRAY_ADD(rows)->function = divided.function;
        *beside_calls += divided.call == NONE ? divided.seconds : 0;
        rows.items[row].seconds += divided.seconds;
        rows.items[row].states[stacks->ends[hit->context].state] += divided.seconds;
    }
    map_free(&index);
    division_free(&thread.division);
    return rows;
}

static int by_time(const void *left, const void *right, void *context)
{
    const struct sampled_row *a = left, *b = right;
    const struct function *functions = context;

    return compare_seconds(b->seconds, a->seconds)
               ?: strcmp(functions[a->function].name, functions[b->function].name);
}

/* A function's time on the rank whose threads are being added. */
struct running_sum {
    uint32_t rank;
    double seconds;
};

static void add_row(struct sampled_total *total, struct running_sum *running,
                    const struct sampled_row *row, uint32_t rank)
{
    total->sum.function = row->function;
    total->sum.seconds += row->seconds;
    for (int state = 0; state < SAMPLES_STATES; state++)
        total->sum.states[state] += row->states[state];
    *running =
        (struct running_sum){rank, row->seconds + (running->rank == rank ? running->seconds : 0)};
    if (running->seconds > total->max) {
        total->max = running->seconds;
        total->max_rank = rank;
    }
}

struct sampled_profile sampled_profile(struct trace *trace, const struct profile *profile)
{
    const struct stacks *stacks = stacks_with_calls(trace);
    struct sampled_profile sampled = {xcalloc(profile->threads.count, sizeof *sampled.threads),
                                      .thread_count = profile->threads.count};
    struct running_sum *running = xcalloc(trace->functions.count, sizeof *running);
    struct map index = {0};

    for (size_t i = 0; stacks != NULL && i < profile->threads.count; i++) {
        const struct thread_profile *thread = &profile->threads.items[i];

        sampled.threads[i] = rows_of_thread(trace, stacks, thread, &sampled.beside_calls);
        EACH (row, sampled.threads[i]) {
            uint32_t number = map_number(&index, row->function);

            add_row(number < sampled.totals.count ? &sampled.totals.items[number]
                                                  : ARRAY_ADD(sampled.totals),
                    &running[row->function], row, trace->locations.items[thread->location].rank);
        }
    }
    SORT_WITH(sampled.totals, by_time, trace->functions.items);
    map_free(&index);
    free(running);
    return sampled;
}

void sampled_profile_free(struct sampled_profile *sampled)
{
    for (size_t i = 0; i < sampled->thread_count; i++)
        free(sampled->threads[i].items);
    free(sampled->threads);
    free(sampled->totals.items);
}
