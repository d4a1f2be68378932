/* The loops and sections that a thread takes part in after the swap. libomp runs the teams and
 * their barriers, and schedule.c shares out the work. */
#ifndef TPROF_OMP_SWAP_WORK_H
#define TPROF_OMP_SWAP_WORK_H
#include "omp/swap/entries.h"
#include "omp/swap/schedule.h"

struct work_plan {
    struct loop_plan loop;
    enum work kind;
};

#define LOOP_PLAN(iterations, size, schedule, is_ordered)                                          \
    (&(struct work_plan){{iterations, size, schedule, is_ordered}, WORK_LOOP})
#define SECTIONS_PLAN(sections)                                                                    \
    (&(struct work_plan){{{.count = (sections)}, 1, SCHEDULE_DYNAMIC, false}, WORK_SECTIONS})

/* These give an entry point its parameter for the chunk size, which GCC leaves out for
 * `schedule(runtime)`. */
#define WITH_SIZE(type) type size,
#define WITHOUT_SIZE(type)

/* A thread's part in a region. */
struct share {
    struct member member;
    struct share *outer;
    enum work kind;
    bool has_work; /* it is in a loop that was begun here, and not by libomp */
};

extern TPROF_THREAD_LOCAL struct share *innermost_share;

/* Begins the next loop or sections of the innermost share, and returns that share. */
struct share *begin_work(const struct work_plan *plan, const void *site);

#endif
