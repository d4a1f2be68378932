/* Corrects the offset and drift of each host's clock, so that no message arrives before it departs.
 * It works from the marks that the ranks have sampled (mark_sampler.h). */
#ifndef TPROF_CONVERT_FAMILIES_MPI_CLOCK_ALIGN_H
#define TPROF_CONVERT_FAMILIES_MPI_CLOCK_ALIGN_H
#include "tools/convert/merge/clocks.h"

#include <stddef.h>

/* A struct spool_mark, and the clock that its time was read from. */
struct clock_mark {
    uint64_t key, time;
    uint32_t clock;
};

struct alignment {
    uint64_t checks;     /* messages and collectives that were seen on more than one clock */
    uint64_t violations; /* those of them that still arrive too early */
};

/* Moves each clock no further than the marks demand, and the first clock not at all. There must be
 * at least one mark. `marks` is reordered and overwritten. */
struct alignment clock_align(struct clock *clocks, size_t clock_count, struct clock_mark *marks,
                             size_t count);

#endif
