/* The size of each process's heap over time, within the view. The view's time is
 * cut into slices; of each, the highest and the last size are kept. */
#ifndef TPROF_TOPICS_MEMORY_CURVE_H
#define TPROF_TOPICS_MEMORY_CURVE_H
#include "tools/tprof/reader/analysis.h"

#define HEAP_SLICES 200

/* The heap had this size from then until the next point. */
struct heap_point {
    uint64_t time, bytes;
};

typedef ARRAY(struct heap_point) heap_points;

struct heap_curve {
    uint64_t peak_bytes;
    uint64_t least_peak, most_peak; /* they differ from it only for a phase in totals */
    size_t count;
    struct heap_point points[2 * HEAP_SLICES]; /* by rising time */
};

struct heap_curves {
    struct heap_curve **of_process; /* NULL for a process that has no size in the view */
};

/* Its result is a `struct heap_curves`. */
extern const struct analysis heap_analysis;

#endif
