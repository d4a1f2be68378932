#include "libtrace/record/hook_cost.h"

#include "libtrace/record/hook_fast_path.h"
#include "libtrace/record/regions.h"

/* These two stand in for the hooks. Any address that has no region serves as the function. */
NEVER_INLINE void trial_enter(struct tprof_thread *thread)
{
    enter_fast(thread, thread, region_of_function(thread), 0, NULL);
}

NEVER_INLINE void trial_leave(struct tprof_thread *thread)
{
    leave_fast(thread, thread);
}

uint64_t hook_cost_measure(void)
{
    enum {
        PAIRS = 50,
        ROUNDS = 5
    };
    static struct {
        struct spool_stream header;
        uint64_t words[2 * PAIRS];
    } buffer;
    struct frame frames[2] = {{.stack_pointer = UINTPTR_MAX}};
    struct recent_calls recent = {0};
    struct tprof_thread thread = {
        .stream = {.header = &buffer.header, (uintptr_t)buffer.words, 2 * PAIRS},
        .top = frames,
        .last_frame = frames + 1,
        .recent_calls = &recent,
    };
    uint64_t least = UINT64_MAX;

    for (int round = 0; round < ROUNDS; round++) {
        uint64_t start = recorder_now();

        buffer.header.time = clock_counter();
        thread.top = frames;
        buffer.header.written = 0;
        for (int pair = 0; pair < PAIRS; pair++) {
            trial_enter(&thread);
            trial_leave(&thread);
        }

        uint64_t took = recorder_now() - start;

        least = took < least ? took : least;
    }
    return least * 1000 / (2 * PAIRS);
}
