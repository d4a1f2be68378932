/* A location is OTF2's word for one timeline of events: a thread, a thread's samples, or a queue
 * of a device. Each has a stream for its events, and a shadow stack of the calls that are open. */
#ifndef TPROF_RECORD_LOCATION_H
#define TPROF_RECORD_LOCATION_H
#include "libtrace/record/recorder.h"
#include "libtrace/record/stream.h"

/* An open call on the shadow stack: a function with hooks, or a region that an adapter entered. */
struct frame {
    const void *function;    /* NULL for an adapter's region */
    uintptr_t stack_pointer; /* the program's at the entry; an adapter's region has its parent's */
    const void *site;        /* the return address of the entry hook's call */
    uint64_t start;          /* the time of the entry */
    uint32_t region;         /* the region that the entry event names */
    uint32_t base;           /* the region that the adapter named, without its call site */
};

/* The `site` of a phase, which stays open when its caller returns. */
#define FRAME_OUTLIVES ((const void *)1)

/* The number and the summed time of one function's calls on one thread, since the throttle last
 * judged that function. phases.c uses `calls` for a phase. */
struct recent_calls {
    uint64_t calls, ticks;
};

/* An epoch that the process never reaches. */
#define NEVER_CURRENT UINT32_MAX

/* A location. The fields that the hooks' fast path reads come first. */
struct tprof_thread {
    /* Adapters may take the fast path while this equals the process's epoch. */
    uint32_t epoch;
    /* The same for the hooks, whose fast path also needs the processor's counter as the clock. */
    uint32_t hook_epoch;
    uint32_t region_capacity; /* the length of `recent_calls` */
    struct stream stream;
    struct frame *top;                 /* the innermost open call */
    struct frame *last_frame;          /* the last frame that `frames` has room for */
    struct recent_calls *recent_calls; /* indexed by region */

    struct frame *frames;     /* the shadow stack; frames[0] is a sentinel below all calls */
    size_t unrecorded_frames; /* how many of the top frames were entered during a pause */
    uint64_t time;            /* the time that tprof_stamp gave the next events */

    /* For fold.c: the words of the stream that hold an adapter's latest entry, the stream's time
     * before that entry, and the words that hold the latest run of fold records. */
    uint64_t entry_start, entry_end, time_before_entry;
    uint64_t folds_start, folds_end;

    bool has_paused; /* its last pause record began a pause */

    /* For a location that has had other threads before this one. */
    uint64_t predecessor_end, earlier_cpu_ns;
    void *openmp_state;

    struct tprof_thread *samples;         /* the location of this thread's samples, or NULL */
    struct tprof_thread *next, *previous; /* in the list of open, vacant or free locations */
};

static inline bool frame_is_of_region(const struct frame *frame, uint32_t region)
{
    return frame->function == NULL && frame->base == region;
}

/* False in the child of a fork for a location of its parent, which the child must not write to. */
static inline bool location_is_writable(const struct tprof_thread *location)
{
    return LIKELY(location->stream.header != NULL && LOAD(epoch.value) != 0);
}

/* Each makes room, for one more frame or for `region`, or stops recording and returns false. */
bool location_grow_frames(struct tprof_thread *location);
bool location_grow_recent_calls(struct tprof_thread *location, uint32_t region);

/* The functions below need the lock. */

/* Returns NULL if the process is not recording, or has had to stop. */
struct tprof_thread *location_open(enum spool_stream_kind kind, uint64_t begin_time);
void location_close(struct tprof_thread *location);

/* Keeps the location of a thread that has ended at `end_time`, with its buffer and its samples. */
void location_vacate(struct tprof_thread *location, uint64_t end_time);
/* Returns such a location for a new thread to go on in, or NULL. */
struct tprof_thread *location_take_vacant(void);

/* Stores the new name of the thread with this clock of processor time, if it has a location. */
void location_rename(clockid_t thread_clock, const char *name);

/* Stores a thread's processor time, CPU binding and name in its stream's header. */
void location_measure(const struct tprof_thread *location);
/* The same for all open locations. */
void locations_measure(void);

/* In the child of a fork, drops the parent's locations without touching their files. */
void locations_forget(void);

#endif
