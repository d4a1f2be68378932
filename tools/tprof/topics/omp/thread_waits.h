/* Follows one thread through its teams and waits: the per-location half of openmp_analysis. */
#ifndef TPROF_TOPICS_OMP_THREAD_WAITS_H
#define TPROF_TOPICS_OMP_THREAD_WAITS_H
#include "tools/tprof/topics/omp/openmp.h"

enum thread_activity {
    ACTIVITY_WORK,
    ACTIVITY_MPI,
    ACTIVITY_PARALLEL,
    ACTIVITY_BARRIER,
    ACTIVITY_TASK_WAIT,
    ACTIVITY_LOCK,
    ACTIVITY_SIGNAL,
};

enum thread_activity activity_of(const struct function *function);

/* For a parallel region, `region` is `function`. A lock has no region or team, but a site. */
struct construct_key {
    uint32_t function, region, team, site, process;
};

/* The totals of a parallel region, a barrier or a lock. A region counts only on the thread that
 * forks it. */
struct construct_totals {
    uint64_t calls, time;
    uint64_t shortest, longest;
    uint64_t forks, nested_forks; /* in and out of the view */
    uint32_t around;              /* for a lock: 1 + the region in which it was last taken, or 0 */
};

/* A table of all zeros is empty. */
struct construct_table {
    struct intern keys;
    ARRAY(struct construct_totals) values;
};

uint32_t construct_table_find(struct construct_table *constructs, const struct construct_key *key);
void construct_table_free(struct construct_table *constructs);

struct thread_waits {
    struct construct_table constructs;
    struct omp_thread thread;
    double serial, serial_outside_mpi;
    bool has_paused;

    const uint8_t *activities; /* by function */
    ARRAY(struct open_call) calls;
    uint32_t innermost_region; /* its place in `calls`, from 1; 0 outside parallel regions */
    uint32_t mpi_depth;
    uint32_t next_team;
    bool has_forked, has_begun, is_paused;
    uint64_t since;
};

struct thread_waits *thread_waits_new(const uint8_t *activities, uint32_t location);
void thread_waits_free(struct thread_waits *waits);

/* As in struct analysis. */
void thread_waits_enter(void *waits, const struct cursor *at, const struct frame *frame);
void thread_waits_leave(void *waits, const struct cursor *at, const struct frame *frame);
void thread_waits_event(void *waits, const struct cursor *at, const struct event *event);
/* Accounts for the time up to the cursor. */
void thread_waits_advance(struct thread_waits *waits, const struct cursor *at);

#endif
