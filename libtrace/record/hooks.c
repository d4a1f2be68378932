/* The function hooks, which -finstrument-functions has every function call as it starts and ends.
 * Each hook tries the fast path first. The slow path handles a function's or a thread's first call,
 * a full buffer, a pause, counters, and a shadow stack that needs repair. */
#include "common/format/relay.h"
#include "libtrace/record/hook_fast_path.h"
#include "libtrace/record/patch.h"
#include "libtrace/record/process.h"
#include "libtrace/record/regions.h"
#include "libtrace/record/shadow_stack.h"
#include "libtrace/record/throttle.h"

ALWAYS_INLINE bool take_fast_guard(const struct tprof_thread *thread, uintptr_t stack_pointer)
{
    if (UNLIKELY(this_thread.guard != 0) ||
        UNLIKELY(thread->hook_epoch != __atomic_load_n(&epoch.value, __ATOMIC_RELAXED)))
        return false;
    this_thread.guard = stack_pointer;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return true;
}

/* The loader calls an ifunc's resolver before it gives thread-local variables their values. */
ALWAYS_INLINE bool is_before_start(const struct tprof_thread *thread)
{
    return UNLIKELY(thread == NULL);
}

/* True in a rank that was not selected, for example. Its hooks are patched away, so that it is not
 * slower than the ranks that throttle. */
static bool never_records(void)
{
    return LOAD(recorder.phase) == PHASE_OFF && this_thread.location == NULL &&
           !LOAD(LOAD(recorder.header)->has_events);
}

/* Whether the hook was called through a relay of the Clang plugin (common/format/relay.h). Its
 * argument `caller` is then the function's stack pointer, which lies just above `own`, the stack
 * pointer with which the hook was called. */
ALWAYS_INLINE bool is_relayed(const void *caller, const void *own)
{
#ifdef __x86_64__
    return UNLIKELY((uintptr_t)caller - (uintptr_t)own < RELAY_MAX_FRAME);
#else
    (void)caller, (void)own;
    return false;
#endif
}

/* The return address of the function's call to the relay. */
ALWAYS_INLINE const void *site_of_relay(const void *stack_pointer)
{
    return ((const void *const *)stack_pointer)[-1];
}

NEVER_INLINE void enter_slowly(const void *function, uint32_t region, uintptr_t stack_pointer,
                               const void *site, const void *callee)
{
    if (is_before_start(this_thread.fast_location))
        return;
    if (never_records()) {
        patch_site(site, callee, function);
        return;
    }
    process_ensure_started();
    /* A process with hooks is kept. That is said at each thread's first call, not when a region is
     * defined, because the child of a fork inherits its parent's regions. */
    if ((this_thread.location == NULL || this_thread.location->region_capacity == 0) &&
        this_thread.guard == 0 && !this_thread.is_held && tprof_collects(TPROF_COLLECT_FUNCTIONS))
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
        (region < thread->region_capacity || location_grow_recent_calls(thread, region))) {
        const struct frame *innermost = stack_innermost_alive(thread, stack_pointer, site);
        uint64_t time = recorder_now();

        stack_repair(thread, innermost, time);
        stack_push(thread, (struct frame){function, stack_pointer, site, time, region, 0},
                   !tprof_is_paused());
    }
    guard_leave(outer);
}

/* `callee` is as for patch_site. */
ALWAYS_INLINE void enter(const void *function, uintptr_t stack_pointer, const void *site,
                         const void *callee)
{
    struct tprof_thread *thread = this_thread.fast_location;
    uint32_t region = region_of_function(function);

    if (LIKELY(region != 0 && region < thread->region_capacity) &&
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

NEVER_INLINE void enter_by_relay(const void *function, const void *stack_pointer, const void *relay)
{
    enter(function, (uintptr_t)stack_pointer, site_of_relay(stack_pointer), relay);
}

TPROF_EXPORT void __cyg_profile_func_enter(void *function, void *caller)
{
    const void *own = __builtin_dwarf_cfa();

    if (is_relayed(caller, own))
        enter_by_relay(function, caller, __builtin_return_address(0));
    else
        enter(function, (uintptr_t)own, __builtin_return_address(0),
              (const void *)__cyg_profile_func_enter);
}

NEVER_INLINE void leave_slowly(const void *function, const void *site, const void *callee)
{
    uint32_t region = region_of_function(function);

    if (region == REGION_OFF || never_records()) {
        patch_site(site, callee, function);
        return;
    }

    /* The entry has counted the loss of both events. */
    struct tprof_thread *thread = this_thread.location != NULL ? thread_current(0) : NULL;

    if (thread == NULL)
        return;

    uintptr_t outer = guard_enter();
    const struct frame *frame = thread->top;

    while (frame > thread->frames && frame->function != function)
        frame--;
    if (frame > thread->frames) {
        uint64_t time = recorder_now();

        if (!tprof_is_paused())
            stack_emit_unrecorded(thread, time);

        struct frame ended = *frame;

        stack_return(thread, frame, time);
        throttle_count(thread, function, ended.region, ended.start, time);
    }
    guard_leave(outer);
}

TPROF_EXPORT void __cyg_profile_func_exit(void *function, void *caller)
{
    struct tprof_thread *thread = this_thread.fast_location;
    /* Being volatile keeps it in memory, where it takes no register from the fast path. */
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
