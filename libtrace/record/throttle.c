#include "libtrace/record/throttle.h"

#include "libtrace/record/regions.h"

/* A function is throttled if its calls take less than this on average. A call's two events cost
 * about 40 ns, so the hooks add at most 2% to a function that stays recorded. */
#define THROTTLE_MICROSECONDS 2
#define MAX_LEVELS 32
#define SHARED_COUNTS 256

/* `ticks` is the time of the last THROTTLE_CALLS calls. */
static void throttle_if_short(const void *function, uint64_t ticks, uint64_t now)
{
    if (recorder.settings.throttle &&
        ticks < tprof_ticks_per_second() * THROTTLE_CALLS * THROTTLE_MICROSECONDS / 1000000)
        region_throttle(function, now);
}

void throttle_count(struct tprof_thread *thread, const void *function, uint32_t region,
                    uint64_t start, uint64_t end)
{
    struct recent_calls *recent = &thread->recent_calls[region];
    unsigned levels = 1;

    recent->ticks += end - start;
    if (++recent->calls < THROTTLE_CALLS)
        return;
    /* In a recursion each level counts the time of those below it again. */
    for (const struct frame *frame = thread->top; frame > thread->frames; frame--)
        levels += frame->function == function && levels < MAX_LEVELS;
    throttle_if_short(function, recent->ticks / levels, end);
    *recent = (struct recent_calls){0};
}

/* After a stop there is no shadow stack to time the calls with. So `ticks` holds the time at which
 * the count began, and the function is judged by all the time since. */
void throttle_count_lost(const void *function, uint32_t region)
{
    /* Threads and functions that came after the stop share these. An update that is lost in a race
     * only delays the decision. */
    static struct recent_calls shared[SHARED_COUNTS];

    if (!recorder.settings.throttle || this_thread.guard != 0 || this_thread.is_held)
        return;

    uintptr_t outer = guard_enter();

    region = region != 0 ? region : region_define_function(function);

    bool has_own = this_thread.location != NULL && region < this_thread.location->region_capacity;
    struct recent_calls *recent =
        has_own ? &this_thread.location->recent_calls[region] : &shared[region % SHARED_COUNTS];
    uint64_t calls = LOAD(recent->calls) + 1;

    STORE(recent->calls, calls % THROTTLE_CALLS);
    if (calls == THROTTLE_CALLS && region != 0) {
        uint64_t now = recorder_now();

        throttle_if_short(function, now - LOAD(recent->ticks), now);
        STORE(recent->ticks, now);
    }
    guard_leave(outer);
}
