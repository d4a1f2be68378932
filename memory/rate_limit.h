/* Decides when the state of the heap is worth storing in the spool.
 *
 * It is worth storing when the size has moved by a hundredth of the peak, or after many smaller
 * changes. Each stored record costs credit, which is earned ever more slowly, so that the amount
 * stored grows only with the logarithm of the run's length. A peak that is a hundredth above the
 * last is stored even without credit, so that a run that is killed for its memory keeps it. */
#ifndef TPROF_MEMORY_RATE_LIMIT_H
#define TPROF_MEMORY_RATE_LIMIT_H
#include <stdbool.h>
#include <stdint.h>

/* A limit starts zeroed. */
struct rate_limit {
    uint64_t last_considered; /* the size when storing was last considered */
    uint64_t stored_peak;
    uint64_t highest; /* the highest size since one was last stored */
    uint64_t changes;
    uint64_t first_time, last_time;
    uint64_t spent;
    /* Set this if the stored records replace each other. Credit then never comes more slowly than
     * at an age of about half a minute. */
    bool is_steady;
};

/* Call the first function with every new size. If it returns true, the second says whether to store
 * it. They are apart so that the clock need not be read for every change. */
bool rate_limit_note_size(struct rate_limit *limit, uint64_t bytes);
bool rate_limit_allows(struct rate_limit *limit, uint64_t bytes, uint64_t now);

/* Notes that `bytes` is stored, and returns the highest size since the one stored before. */
uint64_t rate_limit_note_stored(struct rate_limit *limit, uint64_t bytes);
void rate_limit_spend(struct rate_limit *limit, uint64_t records);

#endif
