/* Joins a loop that only polls, and at last finds something, into one call that can wait. The
 * recorder folds such a loop into one entry with the polls' number and time, and other tools have
 * an entry for each. A loop that works between its polls stays as it is. */
#include "tools/tprof/diagnosis/waits/collector.h"

#include <string.h>

/* So many calls may come between a probe and its receive, such as MPI_Get_count. */
#define CALLS_AFTER_PROBE 8

static bool is_tight(const struct call_collector *local, uint64_t now)
{
    const struct poll_loop *loop = &local->polls;
    double between = (double)(now - local->thread.calls.items[loop->first].enter - loop->inside);

    return between <= (double)loop->count * (double)loop->longest_turn + (double)loop->inside;
}

void see_call_in_loop(struct call_collector *local, const struct frame *frame)
{
    struct poll_loop *loop = &local->polls;
    uint32_t call = local->thread.calls.count - 1;

    if (!(local->role.flags & ROLE_POLL)) {
        loop->is_closed |= !(local->role.flags & ROLE_CLOCK);
        if (loop->is_closed && (!loop->has_probe || call - loop->last > CALLS_AFTER_PROBE))
            loop->count = 0;
        return;
    }
    if (loop->count == 0 || loop->is_closed || !is_tight(local, frame->enter)) {
        loop->count = loop->inside = 0;
        loop->first = call;
        loop->is_closed = loop->has_probe = false;
    }
    loop->count += frame->calls;
    loop->last = call;
    loop->ends_in_probe = local->role.flags & ROLE_PROBE;
    loop->has_probe |= loop->ends_in_probe;
    loop->probe = loop->ends_in_probe ? call : loop->probe;
}

/* The joined call has the place of the poll that has found something. The last may still be open.
 * None of the calls from the first poll on has an op yet. */
static void join_polls(struct call_collector *local, uint32_t finder)
{
    struct poll_loop *loop = &local->polls;
    struct mpi_thread *thread = &local->thread;
    struct mpi_call *first = &thread->calls.items[loop->first];
    struct mpi_call *last = &thread->calls.items[loop->last];
    size_t later = thread->calls.count - 1 - loop->last;
    struct span spin = {first->enter, last->enter};
    uint64_t leave = call_leave(thread, last);

    *ARRAY_ADD(loop->spins) = spin;
    loop->all_between += leave - spin.begin > loop->inside ? leave - spin.begin - loop->inside : 0;
    first->place = thread->calls.items[finder].place;
    first->can_wait = true;
    set_leave(thread, first, leave);
    memmove(first + 1, last + 1, later * sizeof *first);
    thread->calls.count = loop->first + 1 + later;
}

static bool makes_op(enum event_kind kind)
{
    return (kind <= EVENT_COLLECTIVE_COMPLETE && kind != EVENT_REQUEST_TEST) ||
           kind == EVENT_RMA_GROUP_SYNC || kind == EVENT_IO_COMPLETE;
}

void see_record_in_loop(struct call_collector *local, const struct event *event)
{
    struct poll_loop *loop = &local->polls;
    bool was_probed =
        loop->has_probe && (event->kind == EVENT_RECV || event->kind == EVENT_IRECV_REQUEST);
    bool has_no_ops = local->thread.ops.count == 0 ||
                      local->thread.ops.items[local->thread.ops.count - 1].call < loop->first;

    if (!makes_op(event->kind))
        return;
    if (loop->last > loop->first && has_no_ops &&
        (was_probed || (!loop->ends_in_probe && loop->last == local->thread.calls.count - 1))) {
        join_polls(local, was_probed ? loop->probe : loop->last);
        if (was_probed) {
            add_sync(local, SYNC_PROBE, LATE_SENDER, (struct scope){NONE, NONE});
            local->thread.ops.items[local->thread.ops.count - 1].call = loop->first;
        }
    }
    loop->count = 0;
}

void see_poll_end(struct call_collector *local, const struct cursor *at, const struct frame *frame)
{
    struct poll_loop *loop = &local->polls;

    loop->all_inside += local->role.flags & ROLE_POLL ? at->time - frame->enter : 0;
    loop->inside += loop->count > 0 ? at->time - frame->enter : 0;
}

void merge_polls(struct mpi_run *run, struct call_collector *local)
{
    struct thread_notes *notes = &run->notes[local->thread.location];
    struct poll_loop *loop = &local->polls;

    notes->spins = loop->spins;
    notes->spin_ratio = (double)loop->all_between / (double)(loop->all_inside ?: 1);
    loop->spins = (struct spans){0};
}
