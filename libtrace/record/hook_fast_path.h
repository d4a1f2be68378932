/* The function hooks' fast path. It makes no call, so that the hooks need not save a register.
 * Each function writes one word, or else changes nothing and returns false. */
#ifndef TPROF_RECORD_HOOK_FAST_PATH_H
#define TPROF_RECORD_HOOK_FAST_PATH_H
#include "common/format/core.h"
#include "libtrace/record/location.h"
#include "libtrace/record/throttle.h"

ALWAYS_INLINE bool emit_fast(struct tprof_thread *thread, enum spool_type type, uint32_t region,
                             uint64_t *time)
{
    struct spool_stream *header = thread->stream.header;
    uint64_t at = header->written;

    if (UNLIKELY(at >= thread->stream.limit))
        return false;
    *time = clock_counter();

    uint64_t delta = *time - header->time;

    if (UNLIKELY(delta != (uint32_t)delta))
        return false;
    *stream_word(&thread->stream, at) = delta << 32 | SPOOL_REGION_CODE(type, region);
    header->time = *time;
    __atomic_store_n(&header->written, at + 1, __ATOMIC_RELEASE);
    return true;
}

ALWAYS_INLINE bool enter_fast(struct tprof_thread *thread, const void *function, uint32_t region,
                              uintptr_t stack_pointer, const void *site)
{
    struct frame *frame = thread->top;
    const struct frame *parent = frame++;

    /* A callee's stack pointer is below its caller's, or equal to it if the call is inlined. If
     * not, or if this same call is open already, the slow path must repair the shadow stack. The
     * search ends at a phase, because a program may leave any number of those open. */
    for (; UNLIKELY(parent->stack_pointer <= stack_pointer); parent--) {
        if (parent->stack_pointer < stack_pointer || parent->site == site)
            return false;
        if (parent->site == FRAME_OUTLIVES)
            break;
    }
    if (UNLIKELY(frame > thread->last_frame))
        return false;
    frame->function = function;
    frame->stack_pointer = stack_pointer;
    frame->site = site;
    frame->region = region;
    /* The frame is pushed before the event is written. If a signal handler jumps away between the
     * two, an exit without an entry does no harm, but an entry without an exit stays open. */
    thread->top = frame;
    if (emit_fast(thread, SPOOL_ENTER, region, &frame->start))
        return true;
    thread->top = frame - 1;
    return false;
}

ALWAYS_INLINE bool leave_fast(struct tprof_thread *thread, const void *function)
{
    struct frame *frame = thread->top;
    uint64_t time;

    if (UNLIKELY(frame->function != function))
        return false;

    struct recent_calls *recent = &thread->recent_calls[frame->region];

    if (UNLIKELY(recent->calls == THROTTLE_CALLS - 1) ||
        !emit_fast(thread, SPOOL_LEAVE, frame->region, &time))
        return false;
    recent->calls++;
    recent->ticks += time - frame->start;
    thread->top = frame - 1;
    return true;
}

#endif
