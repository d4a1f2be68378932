/* The steps of match_syncs. Each sets what some types of sync wait for. */
#ifndef TPROF_DIAGNOSIS_WAITS_MATCH_SYNCS_H
#define TPROF_DIAGNOSIS_WAITS_MATCH_SYNCS_H
#include "tools/tprof/diagnosis/waits/calls.h"

/* A sync with its times. `leave` is that of the call which ends it. */
struct timed_sync {
    struct sync *sync;
    uint64_t enter, leave;
    uint32_t rank, location;
};

struct timed_syncs {
    struct timed_sync *items;
    size_t count, capacity;
};

/* Those of the types from `first` to `last`, by scope, type, rank and entry. Only those of epochs
 * may have an unknown scope. The caller frees them. */
struct timed_syncs gather_syncs(const struct mpi_run *run, enum sync_type first,
                                enum sync_type last);

static inline uint64_t entry_of(const struct mpi_run *run, uint32_t op)
{
    return find_op(run, op).call->enter;
}

static inline uint64_t leave_of(const struct mpi_run *run, uint32_t op)
{
    struct op_at at = find_op(run, op);

    return call_leave(at.thread, at.call);
}

/* The clocks of two hosts may be off by about the time that a message takes. */
static inline bool came_by(const struct mpi_run *run, uint64_t entry, uint64_t time)
{
    return entry <= time + trace_ticks(run->trace, LATENCY_SECONDS);
}

/* The sync that ends this one, which may be itself. */
static inline struct sync *end_of_sync(const struct mpi_run *run, struct sync *sync)
{
    return sync->end != NONE ? &run->syncs.items[sync->end] : sync;
}

/* match_meetings.c */
void match_meetings(struct mpi_run *run);

/* The n-th meeting of a communicator, for meeting.c. */
struct meeting {
    const struct comm *comm;
    uint32_t size;
    const struct timed_sync **members;  /* in the order of the communicator's ranks */
    const struct timed_sync **by_entry; /* room for them in another order */
};

void find_meeting_waits(struct mpi_run *run, const struct meeting *meeting);

/* match_epochs.c */
void match_epochs(const struct mpi_run *run);

/* match_locks.c */
void match_locks(const struct mpi_run *run);

/* match_progress.c: for the calls that the two above leave unexplained. */
void match_progress(const struct mpi_run *run);

#endif
