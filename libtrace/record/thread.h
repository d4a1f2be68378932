/* Finding the calling thread's location, which is opened at the thread's first event and closed
 * when it ends, or in a long run passed on to a later thread; and the guard, which keeps a thread
 * from entering the recorder twice. */
#ifndef TPROF_RECORD_THREAD_H
#define TPROF_RECORD_THREAD_H
#include "libtrace/record/location.h"

/* It is initial-exec, so reading it never calls the allocator, which may be instrumented. */
extern HIDDEN TPROF_THREAD_LOCAL struct thread_state {
    /* What the fast paths read: `location`, or else a placeholder whose epoch is never current. */
    struct tprof_thread *fast_location;
    /* The stack pointer at which this thread entered the recorder; 0 while it is outside. An event
     * that arrives meanwhile, as from a signal handler, is counted as lost. */
    uintptr_t guard;
    struct tprof_thread *location; /* NULL before the first event, and after the thread's end */
    bool is_held;                  /* see tprof_hold */
    bool has_ended;
    int destructor_rounds;
} this_thread;

/* Takes the guard, unless this thread has it already. Returns what to give to guard_leave. */
ALWAYS_INLINE uintptr_t guard_enter(void)
{
    uintptr_t outer = this_thread.guard;

    this_thread.guard = outer != 0 ? outer : (uintptr_t)__builtin_dwarf_cfa();
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return outer;
}

static inline void guard_leave(uintptr_t outer)
{
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    this_thread.guard = outer;
}

/* Frees the guard when a signal handler never returns to the recorder code that it interrupted. */
void guard_abandon(void);

/* The slow path of thread_current. */
struct tprof_thread *thread_find(uint64_t events);

/* Returns this thread's location, or NULL if the thread records nothing now. If that is a loss,
 * `events` events are counted as lost. */
static inline struct tprof_thread *thread_current(uint64_t events)
{
    struct tprof_thread *thread = this_thread.fast_location;

    if (LIKELY(this_thread.guard == 0 &&
               thread->epoch == __atomic_load_n(&epoch.value, __ATOMIC_RELAXED)))
        return thread;
    return thread_find(events);
}

/* The functions below need the lock. */

/* Arranges for each thread's location to be closed when the thread ends. */
void threads_start(void);

/* Opens the main thread's location as soon as the process has files, so that it is number 0. */
void threads_open_main(uint64_t begin_time);

/* In the child of a fork, drops all locations of the parent. */
void threads_forget(void);

/* Calls stream_trim for this thread's locations. Other threads may still be writing to theirs. */
void thread_trim(void);

#endif
