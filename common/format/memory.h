/* The definitions of heap tracking. The recorder sums up allocations by their call stacks, and
 * stores the sums again and again while they change; the one with the highest `change` holds.
 * The size of the heap over time is an ordinary gauge. */
#ifndef TPROF_FORMAT_MEMORY_H
#define TPROF_FORMAT_MEMORY_H
#include "common/format/kinds.h"

#include <stdint.h>

#define HEAP_GAUGE "heap"

enum heap_kind {
    HEAP_STACK = TPROF_KIND(TPROF_FAMILY_MEMORY, 0), /* heap_stack, then its code addresses */
    HEAP_SUMS,                                       /* heap_totals, then any number of heap_sums */
};

/* The addresses are return addresses, innermost first. The first lies in the allocating wrapper. */
struct heap_stack {
    uint32_t id, depth;
};

/* Each allocation and each release is a change; they are numbered from 1. */
struct heap_totals {
    uint64_t change;
    uint64_t peak_bytes, peak_change;
};

/* What one stack has allocated. */
struct heap_sums {
    uint64_t stack;
    uint64_t change; /* its last */
    uint64_t count, bytes;
    uint64_t live_count, live_bytes;
    /* Its live bytes at the heap's peak, if it has changed since that peak. If not, they are still
     * `live_bytes`; so a new peak touches no stack. */
    uint64_t bytes_at_peak;
};

static inline uint64_t heap_bytes_at_peak(const struct heap_sums *sums, uint64_t peak_change)
{
    return sums->change > peak_change ? sums->bytes_at_peak : sums->live_bytes;
}

#endif
