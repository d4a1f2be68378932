/* One thread's state in the first pass over the events, as calls.c and call_gaps.c share it. */
#ifndef TPROF_DIAGNOSIS_WAITS_COLLECTOR_H
#define TPROF_DIAGNOSIS_WAITS_COLLECTOR_H
#include "tools/tprof/diagnosis/waits/calls.h"

struct call_collector {
    const uint8_t *roles;
    const struct hole_attributes *attributes;
    struct mpi_thread thread;
    size_t depth; /* of the open outermost MPI call, or 0 */
    uint8_t role; /* of that call */
    bool too_large, keeps_bytes, starts_paused, is_summed;
    uint32_t gaps;       /* so far */
    struct hole stretch; /* the place at which the latest gap ended */
    struct map places, peers, channels;
    struct map requests; /* from an active request to the op that started it */
    ARRAY(uint64_t) place_keys;
    ARRAY(struct unpaired_request) unpaired;
    ARRAY(struct hole) holes;
};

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

/* call_gaps.c */
void add_hole(struct call_collector *local, const struct cursor *at, uint64_t count);
void see_pause(struct call_collector *local, const struct cursor *at, bool pauses);
void see_gap(struct call_collector *local, const struct cursor *at, bool begins);

/* What a summed rank's events lack of its window's edges, its marks have. */
void read_marks(const struct trace *trace, struct mpi_thread *thread);

#endif
