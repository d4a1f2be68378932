/* Declares what the files with OMPT callbacks share. OMPT is OpenMP's interface for tools. */
#ifndef TPROF_OMP_CALLBACKS_H
#define TPROF_OMP_CALLBACKS_H
#include "omp/ompt/frames.h"

#include <omp-tools.h>

/* Registers a callback, after checking that it has the type that OMPT gives it. */
#define SET_CALLBACK(set, event, type, function)                                                   \
    (set)(ompt_callback_##event, (ompt_callback_t)(ompt_callback_##type##_t){function})

void teams_register(ompt_set_callback_t set);
void tasks_register(ompt_set_callback_t set);
void constructs_register(ompt_set_callback_t set);
void exclusion_register(ompt_set_callback_t set);

/* Takes the function for doacross waits from the runtime that holds `address`. A worker cannot look
 * it up later if its team was forked inside dlopen, which holds the loader's lock. */
void doacross_use_runtime(const void *address);

struct construct {
    const char *name; /* NULL for one that is not recorded */
    enum tprof_role role;
    enum frame_kind kind;
};

/* These push and pop a construct's frame at the thread's current time. */
void construct_begin_counted(struct omp_thread *self, struct construct construct, const void *site,
                             uint64_t calls);
void construct_end(struct omp_thread *self, enum frame_kind kind);

static inline void construct_begin(struct omp_thread *self, struct construct construct,
                                   const void *site)
{
    construct_begin_counted(self, construct, site, 1);
}

/* Returns a construct's site: its place in the program, as a return address. `reported` is the
 * runtime's answer. If that is missing or points into the runtime, the enclosing construct's site
 * is used. */
const void *construct_site(struct omp_thread *self, const void *reported);
/* The same for a parallel region or a wait, whose call may be the last thing in its function. */
const void *last_call_site(struct omp_thread *self, const void *reported);
/* The same for a taskloop, whose site libomp does not report. */
const void *taskloop_site(struct omp_thread *self, const void *reported);

/* Says that the runtime has critical sections. libomp 14 forgets the site of the first thread's
 * construct whenever another thread leaves one. */
void sites_may_be_lost(void);

/* The region of a construct. `name` is a literal. */
uint32_t construct_region(const char *name, const void *site, enum tprof_role role);

/* Whether any thread is in a parallel region that it forked during a pause. */
bool teams_have_paused_fork(void);

/* Returns tprof_omp_is_stand_in, and clears it. */
bool take_stand_in(void);

/* Ends the untied tasks whose end went unreported, given that `running` is the current task. */
void tasks_return_to(struct omp_thread *self, const ompt_data_t *running);

#endif
