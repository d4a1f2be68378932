/* The definitions of heap tracking. Allocations are not events. The adapter sums them by the call
 * stack that made them, and stores the sums again and again while they change. Of one stack's sums,
 * those with the highest `change` are valid. The heap's size over time is an ordinary gauge. It is
 * also stored in definitions, which unlike a thread's events can be written late and at any place.
 * A size may be stored more than once. */
#ifndef TPROF_FORMAT_MEMORY_H
#define TPROF_FORMAT_MEMORY_H
#include "common/format/kinds.h"

#include <stddef.h>
#include <stdint.h>

/* The name of that gauge. */
#define HEAP_GAUGE "heap"

enum heap_kind {
    HEAP_STACK = TPROF_KIND(TPROF_FAMILY_MEMORY, 0), /* heap_stack, then its code addresses */
    HEAP_SUMS,                                       /* heap_totals, then any number of heap_sums */
    HEAP_SIZES,                                      /* any number of heap_size */
};

/* The one record. It tells the totals in which call the heap had a size, which the gauge cannot: it
 * also has sizes from earlier moments. */
enum heap_record {
    /* uint64_t: the larger of the sizes just before and after a change that this thread made */
    HEAP_CHANGED = TPROF_KIND(TPROF_FAMILY_MEMORY, 0),
};

/* The fact (totals.h) that sums it: count, and the largest size in `most`. */
enum heap_totals_kind {
    TOTALS_HEAP = 24,
};

/* The heap had this size from `time` on. */
struct heap_size {
    uint64_t time;
    uint64_t bytes : 63;
    uint64_t follows_gap : 1; /* some sizes just before it were left out */
};

/* Cuts the time from `start` on into slices of `width` ticks, and keeps the highest and the last
 * size of each. Returns how many are left. The sizes must be in the order of time. */
static inline size_t heap_thin_out(struct heap_size *all, size_t count, uint64_t start,
                                   uint64_t width)
{
    size_t kept = 0, highest = 0;

    for (size_t i = 0; i < count; i++) {
        if (all[i].bytes > all[highest].bytes)
            highest = i;
        if (i + 1 < count && (all[i + 1].time - start) / width == (all[i].time - start) / width)
            continue;
        if (highest != i)
            all[kept++] = all[highest];
        all[kept++] = all[i];
        highest = i + 1;
    }
    return kept;
}

/* The addresses are return addresses, innermost first. The first lies in the allocating wrapper. */
struct heap_stack {
    uint32_t id, depth;
};

/* The whole heap. Each allocation and each release is a "change", numbered from 1. */
struct heap_totals {
    uint64_t change;                  /* the latest */
    uint64_t peak_bytes, peak_change; /* the largest size, and the change that reached it */
};

/* What one stack has allocated. */
struct heap_sums {
    uint64_t stack;                  /* the id of a heap_stack */
    uint64_t change;                 /* the stack's latest change */
    uint64_t count, bytes;           /* all its allocations */
    uint64_t live_count, live_bytes; /* those that have not been freed */
    /* The stack's live bytes at the heap's peak. This is valid only if the stack has changed since
     * that peak; otherwise `live_bytes` is the answer. So a new peak needs to update no stack. */
    uint64_t bytes_at_peak;
};

static inline uint64_t heap_bytes_at_peak(const struct heap_sums *sums, uint64_t peak_change)
{
    return sums->change > peak_change ? sums->bytes_at_peak : sums->live_bytes;
}

#endif
