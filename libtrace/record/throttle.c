#include "libtrace/record/throttle.h"

#include "libtrace/record/regions.h"

/* The most that a throttled function takes on average. At about 40 ns for a call's two events, one
 * that stays costs at most 2% of its own time. */
#define THROTTLE_MICROSECONDS 2
#define MAX_LEVELS 32
#define SPARE_TALLIES 256

static void judge(const void *function, uint64_t ticks, uint64_t now)
{
    if (recorder.settings.throttle &&
        ticks < tprof_ticks_per_second() * THROTTLE_CALLS * THROTTLE_MICROSECONDS / 1000000)
        region_throttle(function, now);
}

void throttle_count(struct tprof_thread *thread, const void *function, uint32_t region,
                    uint64_t start, uint64_t end)
{
    struct tally *tally = &thread->tallies[region];
    unsigned levels = 1;

    tally->ticks += end - start;
    if (++tally->calls < THROTTLE_CALLS)
        return;
    /* In a recursion each level counts the time of those below it again. */
    for (const struct frame *frame = thread->top; frame > thread->frames; frame--)
        levels += frame->function == function && levels < MAX_LEVELS;
    judge(function, tally->ticks / levels, end);
    *tally = (struct tally){0};
}

/* No stack is kept any more, so a tally holds the time at which its count began. */
void throttle_count_lost(const void *function, uint32_t region)
{
    /* For threads and functions that came after the stop. A lost update only delays the verdict. */
    static struct tally spares[SPARE_TALLIES];

    if (!recorder.settings.throttle || self.guard != 0 || self.is_held)
        return;

    uintptr_t outer = guard_enter();

    region = region != 0 ? region : region_define_function(function);

    bool has_own = self.own != NULL && region < self.own->tally_count;
    struct tally *tally = has_own ? &self.own->tallies[region] : &spares[region % SPARE_TALLIES];
    uint64_t calls = LOAD(tally->calls) + 1;

    STORE(tally->calls, calls % THROTTLE_CALLS);
    if (calls == THROTTLE_CALLS && region != 0) {
        uint64_t now = recorder_now();

        judge(function, now - LOAD(tally->ticks), now);
        STORE(tally->ticks, now);
    }
    guard_leave(outer);
}
