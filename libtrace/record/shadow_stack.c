#include "libtrace/record/shadow_stack.h"

#include "common/base/sys.h"
#include "libtrace/record/emit.h"
#include "libtrace/record/metrics.h"
#include "libtrace/record/regions.h"

#include <signal.h>

#define MAX_OUTLIVING 8

static void emit_region(struct tprof_thread *thread, uint64_t time, uint32_t code)
{
    if (metrics_have_counters())
        metrics_record_counters(thread, time);
    emit(thread, time, code, NULL, 0);
}

void stack_emit_unrecorded(struct tprof_thread *thread, uint64_t time)
{
    for (; thread->unrecorded_frames > 0; thread->unrecorded_frames--) {
        struct frame *frame = thread->top + 1 - thread->unrecorded_frames;

        frame->start = time;
        /* A throttled function may have returned long ago. */
        if (frame->function == NULL || region_of_function(frame->function) != REGION_OFF)
            emit_region(thread, time, SPOOL_REGION_CODE(SPOOL_ENTER, frame->region));
    }
}

void stack_push(struct tprof_thread *thread, struct frame frame, bool is_recorded)
{
    if (UNLIKELY(thread->top == thread->last_frame) && !location_grow_frames(thread))
        return;
    if (is_recorded)
        stack_emit_unrecorded(thread, frame.start);
    thread->top[1] = frame;
    thread->top++;
    if (is_recorded)
        emit_region(thread, frame.start, SPOOL_REGION_CODE(SPOOL_ENTER, frame.region));
    else
        thread->unrecorded_frames++;
}

void stack_pop(struct tprof_thread *thread, uint64_t time)
{
    if (thread->unrecorded_frames > 0)
        thread->unrecorded_frames--;
    else
        emit_region(thread, time, SPOOL_REGION_CODE(SPOOL_LEAVE, thread->top->region));
    thread->top--;
}

void stack_repair(struct tprof_thread *thread, const struct frame *keep, uint64_t time)
{
    while (thread->top > keep) {
        const void *function = thread->top->function;

        /* A throttled function normally returns without an event, so it is no repair. */
        if (function != NULL && region_of_function(function) != REGION_OFF)
            thread->stream.header->repairs++;
        stack_pop(thread, time);
    }
}

void stack_return(struct tprof_thread *thread, const struct frame *frame, uint64_t time)
{
    struct frame outliving[MAX_OUTLIVING];
    size_t count = 0;

    for (const struct frame *above = frame + 1; above <= thread->top; above++)
        if (above->site == FRAME_OUTLIVES && count < MAX_OUTLIVING)
            outliving[count++] = *above;
    stack_repair(thread, frame, time);
    stack_pop(thread, time);
    for (size_t i = 0; i < count; i++) {
        outliving[i].stack_pointer = thread->top->stack_pointer;
        outliving[i].start = time;
        if (!tprof_is_paused())
            emit_record(thread, time, SPOOL_CALLS, &(uint64_t){0}, sizeof(uint64_t));
        stack_push(thread, outliving[i], !tprof_is_paused());
    }
}

static bool is_on_signal_stack(void)
{
    stack_t stack = {0};

    return SYS(sigaltstack, NULL, &stack) == 0 && (stack.ss_flags & SS_ONSTACK);
}

const struct frame *stack_innermost_alive(const struct tprof_thread *thread,
                                          uintptr_t stack_pointer, const void *site)
{
    const struct frame *frame = thread->top, *outermost = thread->frames + 1;

    if (frame->stack_pointer < stack_pointer) {
        while (outermost->stack_pointer == UINTPTR_MAX)
            outermost++;
        /* A stack pointer above every open call is on another stack, such as a coroutine's. Calls
         * there, and on a signal stack, are taken to be inside the present call. */
        if (stack_pointer > outermost->stack_pointer || is_on_signal_stack())
            return frame;
        while (frame->stack_pointer < stack_pointer)
            frame--;
    }
    /* Inlined calls share a stack pointer. But if one of them was entered from this very site, it
     * must have ended, since an inlined call cannot be inside itself. As in enter_fast, the search
     * ends at a phase. */
    for (const struct frame *inlined = frame;
         inlined->stack_pointer == stack_pointer && inlined->site != FRAME_OUTLIVES; inlined--)
        if (inlined->site == site)
            return inlined - 1;
    return frame;
}

void stack_unwind_to(uintptr_t stack_pointer, bool is_longjmp)
{
    if (this_thread.location == NULL)
        return;
    /* The jump may lead from a signal handler out of the recorder code that it interrupted. */
    if (this_thread.guard <= stack_pointer)
        guard_abandon();

    struct tprof_thread *thread = thread_current(0);

    if (thread == NULL)
        return;

    uintptr_t outer = guard_enter();
    const struct frame *keep = thread->top;

    /* Frames of a signal stack may lie at any address, so look for the outermost dead frame. */
    for (const struct frame *frame = keep; frame > thread->frames; frame--) {
        if (frame->stack_pointer < stack_pointer)
            keep = frame - 1;
        else if (keep != thread->top || !is_on_signal_stack())
            break;
    }
    /* A function that calls setjmp is never inlined, so frames that share its stack pointer
     * were inlined into it, and are gone too. */
    while (is_longjmp && keep > thread->frames + 1 && keep->function != NULL &&
           keep[-1].stack_pointer == keep->stack_pointer)
        keep--;
    stack_repair(thread, keep, recorder_now());
    guard_leave(outer);
}

void tprof_caught(const void *stack_pointer)
{
    stack_unwind_to((uintptr_t)stack_pointer, false);
}

size_t tprof_open_calls(uint32_t *regions, size_t room)
{
    const struct tprof_thread *thread = this_thread.location;

    if (thread == NULL || !location_is_writable(thread))
        return 0;

    size_t depth = (size_t)(thread->top - thread->frames);

    for (size_t i = 0; i < depth && i < room; i++)
        regions[i] = (thread->top - i)->region;
    return depth;
}
