#include "libtrace/record/hooks.h"

#include "common/format/relay.h"
#include "libtrace/record/emit.h"
#include "libtrace/record/patch.h"
#include "libtrace/record/process.h"
#include "libtrace/record/regions.h"
#include "libtrace/record/shadow_stack.h"
#include "libtrace/record/throttle.h"

#define INLINE static inline __attribute__((always_inline))
#define OUT_OF_LINE static __attribute__((noinline))

/* The fast paths make no call, so that they need not save a register. Each writes one word, or
 * changes nothing and returns false. */
INLINE bool put(struct tprof_thread *thread, enum spool_type type, uint32_t region, uint64_t *time)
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

INLINE bool enter_fast(struct tprof_thread *thread, const void *function, uint32_t region,
                       uintptr_t stack_pointer, const void *site)
{
    struct frame *frame = thread->top;
    const struct frame *parent = frame++;

    /* Inlined calls share their caller's stack pointer. */
    for (; UNLIKELY(parent->stack_pointer <= stack_pointer); parent--)
        if (parent->stack_pointer < stack_pointer || parent->site == site)
            return false;
    if (UNLIKELY(frame > thread->last_frame))
        return false;
    frame->function = function;
    frame->stack_pointer = stack_pointer;
    frame->site = site;
    frame->region = region;
    /* The frame comes before the record: if a signal handler jumps away between them, a return
     * without an entry does no harm, whereas an entry without a return would stay open. */
    thread->top = frame;
    if (put(thread, SPOOL_ENTER, region, &frame->start))
        return true;
    thread->top = frame - 1;
    return false;
}

INLINE bool leave_fast(struct tprof_thread *thread, const void *function)
{
    struct frame *frame = thread->top;
    uint64_t time;

    if (UNLIKELY(frame->function != function))
        return false;

    struct tally *tally = &thread->tallies[frame->region];

    if (UNLIKELY(tally->calls == THROTTLE_CALLS - 1) ||
        !put(thread, SPOOL_LEAVE, frame->region, &time))
        return false;
    tally->calls++;
    tally->ticks += time - frame->start;
    thread->top = frame - 1;
    return true;
}

INLINE bool take_fast_guard(const struct tprof_thread *thread, uintptr_t stack_pointer)
{
    if (UNLIKELY(self.guard != 0) ||
        UNLIKELY(thread->hook_epoch != __atomic_load_n(&epoch.value, __ATOMIC_RELAXED)))
        return false;
    self.guard = stack_pointer;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return true;
}

/* The loader calls an ifunc's resolver before it gives thread-local variables their values. */
INLINE bool is_before_start(const struct tprof_thread *thread)
{
    return UNLIKELY(thread == NULL);
}

/* Such as a rank that was not selected, which must not be slower than those that throttle. */
static bool never_records(void)
{
    return LOAD(recorder.phase) == PHASE_OFF && self.own == NULL &&
           !LOAD(LOAD(recorder.header)->has_events);
}

/* If so, `caller` is the function's stack pointer. `own` is the one with which the hook was called.
 */
INLINE bool is_relayed(const void *caller, const void *own)
{
#ifdef __x86_64__
    return UNLIKELY((uintptr_t)caller - (uintptr_t)own < RELAY_MAX_FRAME);
#else
    (void)caller, (void)own;
    return false;
#endif
}

INLINE const void *site_of_relay(const void *stack_pointer)
{
    return ((const void *const *)stack_pointer)[-1];
}

OUT_OF_LINE void enter_slowly(const void *function, uint32_t region, uintptr_t stack_pointer,
                              const void *site, const void *callee)
{
    if (is_before_start(self.thread))
        return;
    if (never_records()) {
        patch_site(site, callee, function);
        return;
    }
    /* On each thread's first call, since the child of a fork inherits its parent's regions. */
    process_check();
    if ((self.own == NULL || self.own->tally_count == 0) && self.guard == 0 && !self.is_held &&
        tprof_collects(TPROF_COLLECT_FUNCTIONS))
        tprof_keep_process();

    struct tprof_thread *thread = thread_current(2);

    if (thread == NULL) {
        if (LOAD(recorder.phase) == PHASE_STOPPED)
            throttle_count_lost(function, region);
        return;
    }

    uintptr_t outer = guard_enter();

    region = region != 0 ? region : region_define_function(function);
    if (region != 0 && region != REGION_OFF &&
        (region < thread->tally_count || thread_grow_tallies(thread, region))) {
        const struct frame *survivor = stack_survivor(thread, stack_pointer, site);
        uint64_t time = recorder_now();

        stack_repair(thread, survivor, time);
        stack_push(thread, (struct frame){function, stack_pointer, site, time, region, 0},
                   !tprof_is_paused());
    }
    guard_leave(outer);
}

/* `callee` is as for patch_site. */
INLINE void enter(const void *function, uintptr_t stack_pointer, const void *site,
                  const void *callee)
{
    struct tprof_thread *thread = self.thread;
    uint32_t region = region_of_function(function);

    if (LIKELY(region != 0 && region < thread->tally_count) &&
        take_fast_guard(thread, stack_pointer)) {
        bool is_done = enter_fast(thread, function, region, stack_pointer, site);

        guard_leave(0);
        if (LIKELY(is_done))
            return;
    }
    if (region == REGION_OFF)
        patch_site(site, callee, function);
    else
        enter_slowly(function, region, stack_pointer, site, callee);
}

OUT_OF_LINE void enter_by_relay(const void *function, const void *stack_pointer, const void *relay)
{
    enter(function, (uintptr_t)stack_pointer, site_of_relay(stack_pointer), relay);
}

void __cyg_profile_func_enter(void *function, void *caller)
{
    const void *own = __builtin_dwarf_cfa();

    if (is_relayed(caller, own))
        enter_by_relay(function, caller, __builtin_return_address(0));
    else
        enter(function, (uintptr_t)own, __builtin_return_address(0),
              (const void *)__cyg_profile_func_enter);
}

OUT_OF_LINE void leave_slowly(const void *function, const void *site, const void *callee)
{
    uint32_t region = region_of_function(function);

    if (region == REGION_OFF || never_records()) {
        patch_site(site, callee, function);
        return;
    }

    /* The entry has counted the loss of both events. */
    struct tprof_thread *thread = self.own != NULL ? thread_current(0) : NULL;

    if (thread == NULL)
        return;

    uintptr_t outer = guard_enter();
    const struct frame *frame = thread->top;

    while (frame > thread->frames && frame->function != function)
        frame--;
    if (frame > thread->frames) {
        uint64_t time = recorder_now();

        if (!tprof_is_paused())
            stack_catch_up(thread, time);

        struct frame ended = *frame;

        stack_return(thread, frame, time);
        throttle_count(thread, function, ended.region, ended.start, time);
    }
    guard_leave(outer);
}

void __cyg_profile_func_exit(void *function, void *caller)
{
    struct tprof_thread *thread = self.thread;
    /* In memory, where it takes no register from the fast path. */
    const void *volatile kept_caller = caller;

    if (is_before_start(thread))
        return;
    if (take_fast_guard(thread, (uintptr_t)__builtin_dwarf_cfa())) {
        bool is_done = leave_fast(thread, function);

        guard_leave(0);
        if (LIKELY(is_done))
            return;
    }
    if (is_relayed(kept_caller, __builtin_dwarf_cfa()))
        leave_slowly(function, site_of_relay(kept_caller), __builtin_return_address(0));
    else
        leave_slowly(function, __builtin_return_address(0), (const void *)__cyg_profile_func_exit);
}

OUT_OF_LINE void trial_enter(struct tprof_thread *thread)
{
    enter_fast(thread, thread, region_of_function(thread), 0, NULL);
}

OUT_OF_LINE void trial_leave(struct tprof_thread *thread)
{
    leave_fast(thread, thread);
}

uint64_t hooks_measure(void)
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
    struct tally tally = {0};
    struct tprof_thread thread = {
        .stream = {.header = &buffer.header, (uintptr_t)buffer.words, 2 * PAIRS},
        .top = frames,
        .last_frame = frames + 1,
        .tallies = &tally,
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
