/* Phases: the regions that a program begins and ends by name.
 *
 * A phase is never throttled, so its `recent_calls` are free to count how often it is open on the
 * thread. An end that matches no phase then needs no search of the shadow stack. The count may be
 * too high, because a longjmp or an exception closes phases too. */
#include "libtrace/record/regions.h"
#include "libtrace/record/shadow_stack.h"

#include <string.h>

/* The phase that this thread began last is the most likely to end next. */
static TPROF_THREAD_LOCAL const struct named_region *last_begun;

static struct region_name phase_name(const char *text, size_t length)
{
    return (struct region_name){text, length < MAX_REGION_NAME ? (uint32_t)length : MAX_REGION_NAME,
                                TPROF_PARADIGM_USER, TPROF_ROLE_CODE};
}

static bool count_as_open(struct tprof_thread *thread, uint32_t region)
{
    uintptr_t outer = guard_enter();
    bool has_count = region < thread->region_capacity || location_grow_recent_calls(thread, region);

    if (has_count)
        thread->recent_calls[region].calls++;
    guard_leave(outer);
    return has_count;
}

/* Like a function, such a phase is recorded from the end of the pause. */
static void begin_in_pause(struct tprof_thread *thread, uint32_t region)
{
    uintptr_t outer = guard_enter();

    stack_push(thread,
               (struct frame){NULL, thread->top->stack_pointer, FRAME_OUTLIVES, 0, region, region},
               false);
    guard_leave(outer);
}

void tprof_phase_begin(const char *text, size_t length)
{
    struct tprof_thread *thread = thread_current(2);

    if (thread == NULL)
        return;
    /* That is said at each thread's first phase, because the child of a fork inherits the names. */
    if (UNLIKELY(thread->region_capacity == 0))
        tprof_keep_process();
    if (UNLIKELY(length > MAX_REGION_NAME))
        tprof_note("The names of phases were cut off after %d bytes, so those that differ only "
                   "later count as one.",
                   MAX_REGION_NAME);

    const struct named_region *named = region_of_name(phase_name(text, length));
    uint32_t region = named != NULL ? named->region : TPROF_NO_REGION;

    last_begun = named;
    if (region == TPROF_NO_REGION || !count_as_open(thread, region))
        return;
    if (UNLIKELY(LOAD(recorder.is_paused)))
        begin_in_pause(thread, region);
    else if (tprof_call_begin(region, NULL) != NULL && frame_is_of_region(thread->top, region))
        thread->top->site = FRAME_OUTLIVES;
}

/* Takes the phase, and those that are open inside it, off their counts. Returns false if it is not
 * open. */
static bool count_as_closed(struct tprof_thread *thread, uint32_t region)
{
    if (region >= thread->region_capacity || thread->recent_calls[region].calls == 0)
        return false;

    uintptr_t outer = guard_enter();
    const struct frame *frame = thread->top;

    while (frame > thread->frames && !frame_is_of_region(frame, region))
        frame--;

    bool is_open = frame > thread->frames;

    if (!is_open)
        thread->recent_calls[region].calls = 0;
    for (; is_open && frame <= thread->top; frame++)
        if (frame->site == FRAME_OUTLIVES)
            thread->recent_calls[frame->base].calls--;
    guard_leave(outer);
    return is_open;
}

void tprof_phase_end(const char *text, size_t length)
{
    struct tprof_thread *thread = thread_current(0);
    struct region_name name = phase_name(text, length);
    const struct named_region *named = last_begun;

    if (thread == NULL)
        return;
    if (named == NULL || named->length != length || memcmp(named->text, text, length) != 0)
        named = named_regions_get(name);
    if (named != NULL && named->region == TPROF_NO_REGION)
        return;
    if (named != NULL && count_as_closed(thread, named->region))
        tprof_call_end(thread, named->region);
    else
        tprof_note("tprof_end(\"%.*s\") matched no phase that was open on its thread, so it did "
                   "nothing. Only the first such call is named.",
                   (int)name.length, text);
}
