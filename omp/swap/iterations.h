/* The iterations of a loop as GCC describes it, numbered from 0. The values of the loop's variable
 * are kept as unsigned numbers, whose arithmetic also suits a signed variable. */
#ifndef TPROF_OMP_SWAP_ITERATIONS_H
#define TPROF_OMP_SWAP_ITERATIONS_H
#include <stdbool.h>
#include <stdint.h>

typedef unsigned long long counter;

struct iterations {
    counter from, to, step; /* `to` is not included */
    uint64_t count;
};

/* The iterations from number `first` up to, but not including, number `end`. */
struct chunk {
    uint64_t first, end;
};

/* The loop must not be empty. */
static inline uint64_t count_iterations(bool counts_up, counter from, counter to, counter step)
{
    return (counts_up ? (to - from - 1) / step : (from - to - 1) / -step) + 1;
}

static inline struct iterations unsigned_iterations(bool counts_up, counter from, counter to,
                                                    counter step)
{
    bool is_empty = counts_up ? from >= to : from <= to;

    return (struct iterations){from, to, step,
                               is_empty ? 0 : count_iterations(counts_up, from, to, step)};
}

static inline struct iterations signed_iterations(long from, long to, long step)
{
    bool is_empty = step > 0 ? from >= to : from <= to;

    return (struct iterations){from, to, step,
                               is_empty ? 0 : count_iterations(step > 0, from, to, step)};
}

/* The variable's value in iteration `number`, which may be the one after the last. */
static inline counter iteration_value(const struct iterations *iterations, uint64_t number)
{
    return number < iterations->count ? iterations->from + number * iterations->step
                                      : iterations->to;
}

/* Part number `index` of `parts` that are as equal as can be, with the longer ones first. */
static inline struct chunk equal_part(uint64_t count, uint64_t parts, uint64_t index)
{
    uint64_t size = count / parts, longer = count % parts;
    uint64_t first = index * size + (index < longer ? index : longer);

    return (struct chunk){first, first + size + (index < longer)};
}

#endif
