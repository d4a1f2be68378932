/* When slices end and windows begin.
 *
 * Totals are kept for "slices" of time, and a long run keeps single events in "windows". Both
 * follow from the time since the run began, so all processes agree on them without a message. That
 * time is counted in "positions" of 1/64 s. The first 64 slices are one position long. From then on
 * their length doubles with the time, so that each doubling adds 32. A window begins with every
 * second slice. Nothing here allocates or uses floating point. */
#ifndef TPROF_FORMAT_SCHEDULE_H
#define TPROF_FORMAT_SCHEDULE_H
#include "common/format/core.h"
#include "common/format/process.h"

#include <stdbool.h>

#define SCHEDULE_POSITION_NS UINT64_C(15625000)
/* schedule_keeps_window holds for no more windows than this. */
#define SCHEDULE_WINDOWS 32
#define SCHEDULE_MAX_MARKS 24
/* Enough for the marks and 30 years. */
#define SCHEDULE_MAX_EDGES 1080

/* Slices also end at a few "marks", which are moments that reports need exactly. */
enum schedule_edge_kind {
    EDGE_START, /* of the process */
    EDGE_SLICE,
    EDGE_MPI_BEGIN, /* the exit from MPI_Init */
    EDGE_MPI_END,   /* the entry to MPI_Finalize */
    EDGE_PAUSE,     /* only the first few pauses are marked */
    EDGE_RESUME,
    EDGE_CHOSEN_BEGIN, /* of the stretch that --detail-from and --detail-for name */
    EDGE_CHOSEN_END,
    EDGE_KINDS
};

/* An event at this very time lies before the edge. */
struct schedule_edge {
    uint64_t time;
    uint64_t position : 56; /* where the slice begins that has the time after it */
    uint64_t kind : 8;      /* enum schedule_edge_kind */
};

/* One process's edges, in the order of time. All its threads cut their slices at the same ticks.
 * Edges are only added, and `count` rises last, so they can be read without a lock. */
struct schedule {
    uint32_t count, marks;
    struct spool_detail detail;
    struct spool_anchor first;     /* of the process */
    uint64_t known_time, known_ns; /* the latest edge whose time in the run is known exactly */
    bool has_chosen[2];            /* each end of the chosen stretch is among the edges */
    struct schedule_edge edges[SCHEDULE_MAX_EDGES];
};

void schedule_start(struct schedule *schedule, const struct spool_detail *detail,
                    const struct spool_anchor *first);

/* Adds the edges up to the time `until`. `now` is a reading of the clocks from about that time. */
void schedule_extend(struct schedule *schedule, const struct spool_anchor *now, uint64_t until);

/* Adds a mark, unless there are too many. The schedule must reach up to `time`. */
void schedule_mark(struct schedule *schedule, enum schedule_edge_kind kind, uint64_t time);

/* Adds an edge that was stored, unless it does not follow the others. */
void schedule_restore(struct schedule *schedule, const struct schedule_edge *edge);

/* The length, in positions, of the slice that has `position`. */
uint64_t schedule_step(uint64_t position);

static inline bool schedule_has_choice(const struct schedule *schedule)
{
    return schedule->detail.to_ns > 0;
}

bool schedule_begins_window(const struct schedule *schedule, const struct schedule_edge *edge);

/* Whether the window that began at the position `window` is still kept at the position `now`. Those
 * that are kept lie evenly over the run so far. One that has been dropped stays so. */
bool schedule_keeps_window(uint64_t window, uint64_t now);

#endif
