/* A gap is time that no timer or wrapper has seen, such as a sleep in a page fault, on a mutex or
 * in a read of a file. The clocks give its length. Its open calls come from the events that the
 * thread has recorded meanwhile, and its frames from the samples around it. */
#ifndef TPROF_SAMPLER_TIME_GAPS_H
#define TPROF_SAMPLER_TIME_GAPS_H
#include "libtrace/sampler/time/writer.h"

#define GAP_PARTS 2

/* One thread's room to work in. It starts as zeros. */
struct gaps {
    struct tprof_cursor cursor;
    struct tprof_stays stays[GAP_PARTS];
    struct place places[GAP_PARTS];
};

struct gap_part {
    const struct place *place;
    uint64_t ns;
    struct span span;
};

/* Places a gap of `ns` within `span`, between the places `before` and `after`. Returns the number
 * of parts, which are in the order of time. What cannot be placed is in none. */
size_t gaps_explain(struct gaps *gaps, const struct place *before, const struct place *after,
                    struct span span, uint64_t ns, struct gap_part parts[GAP_PARTS]);

/* Keeps the frames from which the call `region` was first entered, for all threads. */
void gaps_remember_callers(uint32_t region, const uint64_t *frames, size_t count);

#endif
