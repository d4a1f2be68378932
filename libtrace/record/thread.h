/* Each thread's location: its stream and its shadow stack. */
#ifndef TPROF_RECORD_THREAD_H
#define TPROF_RECORD_THREAD_H
#include "libtrace/record/recorder.h"
#include "libtrace/record/stream.h"

/* An open call. */
struct frame {
    const void *function;    /* NULL for an adapter's region */
    uintptr_t stack_pointer; /* the program's at the entry; an adapter's region has its parent's */
    const void *site;        /* where the entry hook was called */
    uint64_t start;
    uint32_t region; /* what the stream says */
    uint32_t base;   /* an adapter's region, without its call site */
};

/* As the site of an adapter's region: see tprof_outlive_caller. */
#define FRAME_OUTLIVES ((const void *)1)

/* A function's recent calls on one thread, for throttling. */
struct tally {
    uint64_t calls, ticks;
};

struct tprof_thread {
    uint32_t epoch; /* equal to the process's while nothing speaks against the fast path */
    uint32_t
        hook_epoch; /* the same for the hooks, whose fast path also needs the counter as clock */
    uint32_t tally_count;
    struct stream stream;
    struct frame *top, *last_frame;
    struct tally *tallies; /* by region */

    struct frame *frames; /* the first stands below all calls */
    size_t unrecorded;    /* so many frames at the top were entered during a pause */
    uint64_t time;        /* as tprof_stamp left it */

    /* The stream's last entry by an adapter, and the run of fold records before it. */
    uint64_t entry_start, entry_end, time_before_entry;
    uint64_t folds_start, folds_end;

    struct tprof_thread *samples;
    struct tprof_thread *next, *previous;
};

/* Initial-exec, so that reading it never calls the allocator, which may be instrumented. */
extern __attribute__((visibility("hidden"))) TPROF_THREAD_LOCAL struct self {
    struct tprof_thread *thread; /* `own`, or a placeholder whose epoch is never current */
    uintptr_t guard; /* the stack pointer of the recorder's code on this thread, else 0 */
    struct tprof_thread *own;
    bool is_held, has_ended;
    int destructor_rounds;
} self;

/* Takes the re-entry guard and returns what to give to guard_leave. */
static inline __attribute__((always_inline)) uintptr_t guard_enter(void)
{
    uintptr_t outer = self.guard;

    self.guard = outer != 0 ? outer : (uintptr_t)__builtin_dwarf_cfa();
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return outer;
}

static inline void guard_leave(uintptr_t outer)
{
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    self.guard = outer;
}

/* This thread's location, or NULL if it records nothing now. In that case `events` are counted as
 * lost, where they are. */
struct tprof_thread *thread_find(uint64_t events);

static inline struct tprof_thread *thread_current(uint64_t events)
{
    struct tprof_thread *thread = self.thread;

    if (LIKELY(self.guard == 0 && thread->epoch == __atomic_load_n(&epoch.value, __ATOMIC_RELAXED)))
        return thread;
    return thread_find(events);
}

/* Each makes room or stops the recording. */
bool thread_grow_frames(struct tprof_thread *thread);
bool thread_grow_tallies(struct tprof_thread *thread, uint32_t region);

/* These need the lock. The main thread's location comes with the process's files. */
void threads_start(void);
bool threads_open_main(uint64_t begin_time);
void threads_forget(void);
/* stream_trim for the locations that no other thread writes to. */
void threads_trim(void);
/* Stores the processor time and the binding of the threads that still run. */
void threads_measure(void);

#endif
