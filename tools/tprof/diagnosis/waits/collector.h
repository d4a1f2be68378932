/* One thread's state in the first pass over the events, as the files of that pass share it. */
#ifndef TPROF_DIAGNOSIS_WAITS_COLLECTOR_H
#define TPROF_DIAGNOSIS_WAITS_COLLECTOR_H
#include "tools/tprof/diagnosis/waits/calls.h"

/* A loop is taken to do nothing but poll if a turn takes at most this long beside its poll. */
#define LONGEST_TURN_SECONDS 1e-6

/* The thread's latest polls, which have found nothing so far. */
struct poll_loop {
    uint64_t count;       /* 0 if there is no loop */
    uint32_t first, last; /* calls */
    uint64_t inside;      /* the ticks in them */
    bool is_closed;       /* another call has followed */
    bool ends_in_probe, has_probe;
    uint32_t probe; /* the latest call that is one */

    uint64_t longest_turn;
    uint64_t all_inside, all_between; /* of all polls, and of all loops that were joined */
    struct spans spins;               /* those loops */
};

/* The `scope` and `peer` of a sync. */
struct scope {
    uint32_t scope, peer;
};

struct sync_collector {
    sync_array all;
    struct map requests, locks; /* from an open one to its sync */
    struct map file_places;     /* the set of those that have `waits_for_files` */
    uint32_t handle_attribute;
    struct scope seen; /* what the records of the open call say */
    uint32_t target;   /* of the latest one-sided transfer or lock, plus one */
    bool has_file_request, awaits_flush;
    /* The latest that was seen at each place, and for each type. A scope is stored plus one. */
    ARRAY(struct scope) at_place;
    struct scope of_type[SYNC_UNLOCK + 1];
};

struct call_collector {
    const struct call_role *roles;
    const struct hole_attributes *attributes;
    struct mpi_thread thread;
    size_t depth;          /* of the open outermost MPI call, or 0 */
    struct call_role role; /* of that call */
    uint32_t first_op;
    bool too_large, keeps_bytes, starts_paused, is_summed;
    uint32_t gaps;       /* so far */
    struct hole stretch; /* the place at which the latest gap ended */
    struct map places, peers, channels;
    struct map requests; /* from an active request to the op that started it */
    ARRAY(uint64_t) place_keys;
    ARRAY(struct unpaired_request) unpaired;
    ARRAY(struct hole) holes;
    struct poll_loop polls;
    struct sync_collector syncs;
};

static inline void set_leave(struct mpi_thread *thread, struct mpi_call *call, uint64_t time)
{
    uint64_t duration = time - call->enter;

    call->is_long = duration > UINT32_MAX;
    call->duration = call->is_long ? thread->long_durations.count : duration;
    if (call->is_long)
        *ARRAY_ADD(thread->long_durations) = duration;
}

static inline uint32_t add_op(struct call_collector *local, enum op_kind kind, uint32_t link,
                              bool is_tiny)
{
    *ARRAY_ADD(local->thread.ops) = (struct op){link, local->thread.calls.count - 1, kind, is_tiny};
    return local->thread.ops.count - 1;
}

/* A request that outlasts a gap is another one after it. */
static inline uint64_t request_key(const struct call_collector *local, uint64_t request)
{
    return request != 0 ? request + ((uint64_t)local->gaps << 48) : 0;
}

/* A hole before the op `op` of the thread. */
static inline struct hole hole_at(const struct call_collector *local, uint32_t op, uint64_t time)
{
    return (struct hole){time, op, local->thread.rank, local->thread.location, .count = 0};
}

/* calls.c */
void add_unpaired_start(struct call_collector *local, uint64_t request, uint32_t op);
void start_request(struct call_collector *local, uint64_t request, uint32_t op);
enum op_kind kind_of_collective(OTF2_CollectiveOp op, bool is_root);
bool is_tiny_collective(const struct trace *trace, const struct event *event, enum op_kind kind);

/* polls.c */
void see_call_in_loop(struct call_collector *local, const struct frame *frame);
void see_record_in_loop(struct call_collector *local, const struct event *event);
void see_poll_end(struct call_collector *local, const struct cursor *at, const struct frame *frame);
void merge_polls(struct mpi_run *run, struct call_collector *local);

/* syncs.c */
/* Gives the open call an op for a new sync. */
struct sync *add_sync(struct call_collector *local, enum sync_type type, enum wait_kind kind,
                      struct scope scope);
void see_sync_record(struct call_collector *local, const struct cursor *at,
                     const struct event *event);
void end_sync_call(struct call_collector *local, const struct cursor *at,
                   const struct frame *frame);
/* The thread must have its `first_op`. */
void merge_syncs(struct mpi_run *run, struct call_collector *local);
void free_sync_collector(struct sync_collector *syncs);

/* call_gaps.c */
void add_hole(struct call_collector *local, const struct cursor *at, uint64_t count);
void see_pause(struct call_collector *local, const struct cursor *at, bool pauses);
void see_gap(struct call_collector *local, const struct cursor *at, bool begins);

/* What a summed rank's events lack of its window's edges, its marks have. */
void read_marks(const struct trace *trace, struct mpi_thread *thread);

#endif
