/* Keeps a stack of the OpenMP constructs that are open on each thread.
 *
 * Runtimes leave out some ends and report others late or on another thread. Everything that begins
 * therefore gets a frame on this stack, and only popping a frame records an end. A thread's records
 * are thus nested, whatever the callbacks say. */
#ifndef TPROF_OMP_FRAMES_H
#define TPROF_OMP_FRAMES_H
#include "libtrace/adapter.h"

#include <stdatomic.h>

enum frame_kind {
    /* These three hide the frames below them from frames_find. */
    FRAME_FORK,
    FRAME_TEAM,
    FRAME_TASK,

    FRAME_SHARED_WORK, /* a loop or sections */
    FRAME_SINGLE,
    FRAME_TASKLOOP,
    FRAME_MASKED,
    FRAME_WAIT,
    FRAME_EXCLUSIVE, /* critical, ordered or atomic, from the request on */
    FRAME_EXCLUSIVE_BODY,
};

struct omp_frame {
    enum frame_kind kind;
    uint32_t region;  /* the region that was entered, or TPROF_NO_REGION */
    const void *site; /* the construct's place in the program, or NULL */
    bool has_records; /* for a fork, team or task: its beginning was recorded */
    bool was_paused;  /* for a fork: it came during a pause */
    union {
        struct series *series;     /* a fork's series; NULL if the fork is not recorded */
        uint64_t lock;             /* what an exclusive construct holds */
        const void *reported_site; /* a taskloop's site as the runtime reported it */
        struct frame_task {
            uint64_t bits;
            bool has_passed_on_count; /* see tasks.c */
        } task;
        struct frame_team {
            struct series *series;
            uint32_t index; /* OpenMP's thread number */
            uint32_t outer; /* the thread's `team` before this one */
        } team;
    };
};

struct omp_thread {
    _Atomic uint64_t mailbox;      /* see series.h */
    struct tprof_thread *location; /* set for each callback; NULL if nothing may be recorded */
    struct omp_frame *frames;
    uint32_t depth, capacity;
    uint32_t team; /* the innermost team's frame, counted from 1; 0 if there is none */
    uint32_t tasks_created;
    struct series *series;   /* the list of the series that this thread forks */
    uint64_t lock_asked_at;  /* when it last asked for a lock */
    bool is_starting_league; /* its next fork is the runtime's own */

    /* These belong to throttle.c. */
    struct throttle *throttle;
    uint64_t counted_sites; /* a bit for each site with uses that have no event yet */
    uint32_t lock_uses;
};

/* The calling thread's state if omp_thread was called on this thread before, and else NULL. */
extern TPROF_THREAD_LOCAL struct omp_thread *known_omp_thread;

/* Returns the calling thread's state, or NULL if memory ran out. Call it anew in each callback,
 * since it also records the uses of locks that have only been counted. */
struct omp_thread *omp_thread(void);
/* Frees the stack of a thread that ends. */
void omp_thread_release(struct omp_thread *self);
/* Leaves the calling thread's state to the next thread in its location. */
void omp_thread_give_up(void);
/* Drops the parent's state in a forked child. */
void omp_thread_forget(void);

/* Returns zeroed memory that is never freed and shares no cache line with other data, or NULL. */
void *alloc_cache_aligned(size_t size);

static inline bool is_recording(const struct omp_thread *self)
{
    return self->location != NULL && !tprof_is_paused();
}

static inline void stamp(struct omp_thread *self)
{
    if (self->location != NULL)
        tprof_stamp(self->location);
}

static inline struct omp_frame *frames_top(struct omp_thread *self)
{
    return self->depth > 0 ? &self->frames[self->depth - 1] : NULL;
}

static inline struct omp_frame *frames_team(struct omp_thread *self)
{
    return self->team > 0 ? &self->frames[self->team - 1] : NULL;
}

/* Pushes a frame that is empty but for `kind` and `site`. The pointer is valid until the next push.
 * Returns NULL if memory ran out. */
struct omp_frame *frames_push(struct omp_thread *self, enum frame_kind kind, const void *site);

/* The innermost frame of that kind in the running task, or NULL. */
struct omp_frame *frames_find(struct omp_thread *self, enum frame_kind kind);

/* frames_pop_inside ends what is open inside `frame`, and frames_pop also ends `frame` itself. Both
 * use the thread's current time. A task that is popped counts as finished. */
void frames_pop_inside(struct omp_thread *self, const struct omp_frame *frame);
void frames_pop(struct omp_thread *self, const struct omp_frame *frame);
/* Pops a task that will go on later. */
void frames_suspend(struct omp_thread *self, const struct omp_frame *task);

#endif
