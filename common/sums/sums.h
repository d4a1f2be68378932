/* Summing a stream's events into totals (common/format/totals.h).
 *
 * The recorder passes each full buffer through here, and the converter the events that came after
 * the recorder's last checkpoint. The sums are those that a report would get from the same events
 * in an archive, to the tick. Nothing here calls malloc or uses floating point, so it may run in a
 * signal handler of the traced program. The events may be damaged. */
#ifndef TPROF_SUMS_SUMS_H
#define TPROF_SUMS_SUMS_H
#include "common/format/threads.h"
#include "common/format/totals.h"

/* The throttled regions of a process. New ones are put first, and the list is read without a
 * lock. */
struct throttled_list {
    const struct throttled_list *next;
    struct spool_throttled throttled;
};

struct words {
    const uint64_t *items;
    size_t count;
};

/* What the sums of a stream need from their owner. Both lists may grow between two calls. */
struct sums_owner {
    const struct schedule *schedule;
    const struct throttled_list *const *throttled;
    void (*take_slice)(void *context, struct words slice);
    void *context;
    const uint64_t *counters; /* the member of that name in the stream's header */
};

/* Returns NULL if there is no memory. */
struct sums *sums_new(const struct sums_owner *owner);
void sums_free(struct sums *sums);

/* How many rows the slices of all of a process's streams have before each edge. It starts zeroed,
 * and needs no lock. */
struct process_rows {
    uint64_t before[SCHEDULE_MAX_EDGES];
};

/* Makes the length of slices follow from the rows of the whole process, not only from their own. */
void sums_count_rows_in(struct sums *sums, struct process_rows *rows);

/* A main thread's events lie within the root region, which this enters. */
void sums_begin_program(struct sums *sums, uint64_t time, bool is_paused);

/* Makes new sums go on from a state. */
void sums_restore(struct sums *sums, struct words state);

enum sums_stop {
    SUMS_OUT_OF_WORDS, /* the next event is not whole among them */
    SUMS_HAS_ENOUGH,
    SUMS_REACHED_TIME,
    SUMS_DAMAGED,
};

/* Sums events from the start of `*words`, and moves that past them. It stops once it has summed
 * `enough` words, or before the first event that is later than `until`. The schedule must reach up
 * to the events' times. */
enum sums_stop sums_add(struct sums *sums, struct words *words, size_t enough, uint64_t until);

/* Whether memory has run out, so that the sums are wrong. */
bool sums_have_failed(const struct sums *sums);

/* The time up to which the events are summed, or 0 before the first. */
uint64_t sums_time(const struct sums *sums);

/* The stream's state (common/format/piece.h), whose events have the time `time`.
 * It is valid until this is called again. */
struct words sums_state(struct sums *sums, uint64_t time);

/* The slice that is not finished yet. A checkpoint must take it before the state. It is valid until
 * any other call but sums_state. */
struct words sums_unfinished(struct sums *sums);

/* For the end of a stream: a call without an event, and the innermost open team. */
bool sums_has_open_call(const struct sums *sums);
void sums_enter(struct sums *sums, uint32_t region, uint64_t time);
const struct threads_share *sums_open_team(const struct sums *sums);
void sums_end_team(struct sums *sums, uint64_t time);

/* Ends all that is open at `time`, and then the last slice. */
void sums_finish(struct sums *sums, uint64_t time);

#endif
