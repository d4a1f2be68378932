/* What totals tell of the heap in a phase. They have the slices in which the phase ran and the
 * sizes at which it changed the heap, but not when in a slice it ran. */
#ifndef TPROF_TOPICS_MEMORY_IN_PHASE_H
#define TPROF_TOPICS_MEMORY_IN_PHASE_H
#include "common/format/totals.h"
#include "tools/tprof/topics/memory/curve.h"

/* Of one thread or one process. All zeros is empty. */
struct phase_totals {
    ARRAY(struct totals_stretch) slices;
    heap_points changes; /* the largest of each call path, with the time at which its slice began */
};

void phase_totals_see(struct phase_totals *totals, const struct event *event);
/* Call it for a process's threads in their order. It frees `thread`. */
void phase_totals_merge(struct phase_totals *process, struct phase_totals *thread);
void phase_totals_free(struct phase_totals *totals);

/* The caller frees the items. */
struct phase_sizes {
    heap_points certain;            /* the heap had these in the phase */
    heap_points possible;           /* it had these in the slices that the phase does not fill */
    uint64_t least_peak, most_peak; /* the bounds that those slices give */
};

/* `sizes` has all sizes of the process, by rising time. */
struct phase_sizes phase_sizes(const struct phase_totals *totals, const heap_points *sizes,
                               const struct trace *trace, uint32_t process);

#endif
