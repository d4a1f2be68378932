/* One row of the timeline: which call path was innermost when, in a bounded number of segments.
 *
 * A track is exact until it has more segments than its limit. From then on its whole window is cut
 * into equal slices, and each slice shows one of the paths that ran in it: the one that has so far
 * been shown least for the time it took. So a path that takes a tenth of the time in short calls
 * gets a tenth of the slices, where showing each slice's longest path would hide it. */
#ifndef TPROF_WEB_TRACK_H
#define TPROF_WEB_TRACK_H
#include "common/base/alloc.h"
#include "common/base/map.h"

#include <stdbool.h>

struct segment {
    uint64_t length; /* in steps; an exact track keeps a length of 0 between two calls */
    uint32_t path;
};

struct path_balance {
    uint32_t path;
    bool is_present; /* in the open slice */
    int64_t owed;    /* ticks that it ran, less those that it is shown for */
};

/* Set the first four members, and leave the others zero. */
struct track {
    uint64_t from, to; /* the window, in ticks */
    size_t limit;      /* of exact segments */
    size_t slices;

    bool is_reduced;
    uint64_t step; /* ticks in a slice, once it is reduced */
    ARRAY(struct segment) segments;

    uint64_t done;   /* ticks since `from` */
    uint64_t filled; /* of the open slice */
    struct map balance_of;
    ARRAY(struct path_balance) balances;
    ARRAY(uint32_t) present;
};

/* The time since the last call, or since the beginning, was spent in `path`. */
void track_add(struct track *track, uint64_t until, uint32_t path);

/* Spends the rest of the window in `path`. Only the segments remain to be freed. */
void track_end(struct track *track, uint32_t path);

#endif
