/* How many of this process's single events are kept: its room for them, each stream's share of that
 * room, and the schedule of its slices and windows (common/format/schedule.h).
 *
 * While the events fit into the room, all are kept. Once they do not, the process is "over" its
 * room, and each stream keeps its beginning, its windows and its end (long_stream.h). */
#ifndef TPROF_RECORD_DETAIL_H
#define TPROF_RECORD_DETAIL_H
#include "common/sums/sums.h"

/* What one stream may keep. The numbers are words. */
struct detail_plan {
    bool is_over;
    uint64_t window; /* for each window that begins now; 0 while the beginning is sure to have it */
    uint64_t end;
    uint64_t room;  /* in bytes, for all its parts */
    bool keeps_all; /* only a short disk can end that, so the events need no sums yet */
};

/* These need the lock. */

/* Call it when the process has got its files, and again when it learns the number of ranks. */
void detail_start(void);
void detail_set_ranks(uint32_t ranks);

/* For a stream of `written` words, of which the last `fresh` now leave its buffer. */
struct detail_plan detail_plan(uint64_t written, uint64_t fresh);

/* Halves the room, because a write has found the disk full. */
void detail_give_way(void);
/* Warns of that once it has helped. It takes the lock itself. */
void detail_say_that_it_gave_way(void);

/* Like sums_new, after adding the process's lists to `owner`. It needs no lock. */
struct sums *detail_new_sums(struct sums_owner *owner);
void detail_add_throttled(struct spool_throttled throttled);

/* Makes the slices of all threads end at `time`. */
void detail_mark(enum schedule_edge_kind kind, uint64_t time);

#endif
