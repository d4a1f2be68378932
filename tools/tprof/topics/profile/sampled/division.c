#include "tools/tprof/topics/profile/sampled/division.h"

#include "common/base/sort.h"

#include <math.h>

struct own_time *division_row(const struct division *division, uint32_t key)
{
    uint32_t index = map_get(&division->index, key);

    return index != NONE ? &division->rows.items[index] : NULL;
}

void division_add_own(struct division *division, uint32_t key, double seconds, bool is_leaf)
{
    uint32_t index = map_number(&division->index, key);

    if (index == division->rows.count)
        ARRAY_ADD(division->rows)->is_leaf = is_leaf;
    division->rows.items[index].seconds += seconds;
}

void division_add_sampled(struct division *division, uint32_t key, double seconds)
{
    struct own_time *row = division_row(division, key);

    if (row != NULL)
        row->sampled += seconds;
}

/* Missing time most likely lies in a leaf, such as a call of MPI that sleeps. */
void division_settle(struct division *division)
{
    double missing = 0, lack_of_leaves = 0, lack_of_others = 0;

    EACH (row, division->rows) {
        missing += row->seconds - row->sampled;
        *(row->is_leaf ? &lack_of_leaves : &lack_of_others) += fmax(0, row->seconds - row->sampled);
    }

    double of_leaves = missing > 0 ? fmin(1, missing / lack_of_leaves) : 0;
    double of_others =
        missing > lack_of_leaves ? fmin(1, (missing - lack_of_leaves) / lack_of_others) : 0;

    EACH (row, division->rows)
        if (row->sampled > 0)
            row->divided = row->seconds - fmax(0, row->seconds - row->sampled) *
                                              (row->is_leaf ? of_leaves : of_others);
}

double division_seconds(const struct division *division, uint32_t key, const struct stacks *stacks,
                        const struct hit *hit)
{
    const struct own_time *row = division_row(division, key);
    const struct stack_end *end = &stacks->ends[hit->context];

    if (key == NONE)
        return end->state == SAMPLES_ASLEEP || end->is_tracer ||
                       stacks_routine(stacks, hit->node)->library == LIBRARY_OPENMP
                   ? 0
                   : hit->seconds;
    return row != NULL && row->sampled > 0 ? hit->seconds * row->divided / row->sampled : 0;
}

void division_free(struct division *division)
{
    map_free(&division->index);
    free(division->rows.items);
}
