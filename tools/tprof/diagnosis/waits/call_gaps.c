/* What the first pass learns of the calls that a thread's events lack, in pauses and in gaps. */
#include "tools/tprof/diagnosis/waits/collector.h"

/* A call that ends within so many ticks of a gap may have been cut by it. */
#define GAP_MARGIN 1024

static uint32_t number_attribute(const struct cursor *at, uint32_t attribute)
{
    uint64_t value = NONE;

    cursor_attribute(at, attribute, &value);
    return value < NONE ? value : NONE;
}

/* A receive that is pending when a gap ends is posted again, in a call of no length if need be. */
static void add_earlier_request(struct call_collector *local, uint64_t request)
{
    struct mpi_thread *thread = &local->thread;

    if (thread->calls.count == 0 ||
        thread->calls.items[thread->calls.count - 1].enter < local->stretch.time) {
        local->too_large |= thread->calls.count == MAX_CALLS;
        if (local->too_large)
            return;
        *ARRAY_ADD(thread->calls) =
            (struct mpi_call){.enter = local->stretch.time, .began_in_gap = true};
    }
    start_request(local, request_key(local, request), add_op(local, OP_IRECV, NONE, false));
}

/* It is written before the lane's first record, but holds from the end of the gap. */
static void add_restart(struct call_collector *local, const struct cursor *at, struct hole written)
{
    struct hole hole = local->stretch;

    hole.kind = written.kind - EARLIER_SENDS;
    hole.count = written.count;
    hole.channel = written.channel;
    hole.channel.tag = hole.channel.tag != NONE ? hole.channel.tag : 0;
    hole.is_restart = true;
    hole.is_counted = cursor_attribute(at, local->attributes->tags, &hole.tags);
    if (hole.channel.comm < at->trace->comms.count)
        *ARRAY_ADD(local->holes) = hole;
}

void add_hole(struct call_collector *local, const struct cursor *at, uint64_t count)
{
    const struct hole_attributes *attributes = local->attributes;
    const struct mpi_thread *thread = &local->thread;
    uint32_t kind = number_attribute(at, attributes->kind);
    struct hole hole =
        hole_at(local, thread->ops.count,
                local->depth > 0 ? thread->calls.items[thread->calls.count - 1].enter : at->time);

    hole.count = count;
    hole.kind = kind;
    hole.channel = (struct channel){number_attribute(at, attributes->comm),
                                    number_attribute(at, attributes->peer),
                                    number_attribute(at, attributes->tag)};
    if (kind == EARLIER_REQUEST)
        add_earlier_request(local, count);
    else if (kind >= EARLIER_SENDS && kind <= EARLIER_COLLECTIVES)
        add_restart(local, at, hole);
    /* Only the collectives that get ops are numbered. */
    if (kind >= SPOOL_UNRECORDED_KINDS ||
        (kind == SPOOL_UNRECORDED_COLLECTIVES &&
         (hole.channel.comm >= at->trace->comms.count ||
          kind_of_collective(hole.channel.tag, false) == OP_VOID)))
        return;
    cursor_attribute(at, attributes->request, &hole.request);
    hole.request = request_key(local, hole.request);
    *ARRAY_ADD(local->holes) = hole;

    /* The start is put where pair_requests finds it, whatever record ends the request here. */
    uint32_t start = kind == SPOOL_ENDED_REQUEST ? map_take(&local->requests, hole.request) : NONE;
    if (start != NONE)
        add_unpaired_start(local, hole.request, start);
}

void see_pause(struct call_collector *local, const struct cursor *at, bool pauses)
{
    struct mpi_thread *thread = &local->thread;
    bool has_only_started =
        at->depth <= 1 || (thread->after_init != UINT64_MAX && thread->ops.count == 0);

    local->polls.count = 0;
    if (!pauses && local->starts_paused)
        thread->resumed = at->time;
    local->starts_paused = pauses && has_only_started && thread->resumed == 0 && local->gaps == 0;
    thread->paused = pauses ? at->time : UINT64_MAX;
}

void see_gap(struct call_collector *local, const struct cursor *at, bool begins)
{
    struct mpi_thread *thread = &local->thread;

    local->polls.count = 0;
    /* The reader ends a pause where a gap begins. */
    if (begins && thread->resumed == at->time)
        thread->resumed = 0;
    if (!begins) {
        local->gaps++;
        local->stretch = hole_at(local, thread->ops.count, at->time);
    } else if (thread->calls.count > 0) {
        struct mpi_call *last = &thread->calls.items[thread->calls.count - 1];

        last->ends_in_gap |= at->time - call_leave(thread, last) < GAP_MARGIN;
    }
}

void read_marks(const struct trace *trace, struct mpi_thread *thread)
{
    uint64_t pause = UINT64_MAX, resume = UINT64_MAX;

    process_mark(trace, thread->rank, EDGE_MPI_BEGIN, &thread->after_init);
    if (thread->before_finalize == UINT64_MAX)
        process_mark(trace, thread->rank, EDGE_MPI_END, &thread->before_finalize);
    process_mark(trace, thread->rank, EDGE_PAUSE, &pause);
    process_mark(trace, thread->rank, EDGE_RESUME, &resume);
    if (thread->resumed == 0 && resume < pause)
        thread->resumed = resume;
    if (pause < thread->paused && thread->paused != UINT64_MAX &&
        stretch_at(trace, thread->location, thread->paused).begin > pause &&
        (resume < pause || resume == UINT64_MAX))
        thread->paused = pause;
}
