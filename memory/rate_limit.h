/* When the state of the heap is worth storing.
 *
 * It is when the size has moved by a hundredth of the peak, or after many smaller changes. Each
 * time costs credit, which is earned ever more slowly, so that the amount stored grows only with
 * the logarithm of the run's length. A peak that is a hundredth above the last is stored even
 * without credit: a run that is killed for its memory keeps it. */
#ifndef TPROF_MEMORY_RATE_LIMIT_H
#define TPROF_MEMORY_RATE_LIMIT_H
#include <stdbool.h>
#include <stdint.h>

/* All zeros is the start. */
struct pace {
    uint64_t asked; /* the size when storing was last considered */
    uint64_t stored_peak;
    uint64_t highest; /* since the last one that was stored */
    uint64_t changes;
    uint64_t first_time, last_time;
    uint64_t spent;
};

/* Is told every new size, and says whether to ask pace_allows. */
bool pace_notices(struct pace *pace, uint64_t bytes);
bool pace_allows(struct pace *pace, uint64_t bytes, uint64_t now);

/* Notes that `bytes` is stored, and returns the highest size since the last. */
uint64_t pace_store(struct pace *pace, uint64_t bytes);
void pace_spend(struct pace *pace, uint64_t records);

#endif
