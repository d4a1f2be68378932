/* Following one thread through its teams and waits: the per-location half of openmp_analysis. */
#ifndef TPROF_TOPICS_OMP_FOLLOW_H
#define TPROF_TOPICS_OMP_FOLLOW_H
#include "tools/tprof/topics/omp/openmp.h"

enum activity {
    ACTIVITY_WORK,
    ACTIVITY_MPI,
    ACTIVITY_PARALLEL,
    ACTIVITY_BARRIER,
    ACTIVITY_TASK_WAIT,
    ACTIVITY_LOCK,
    ACTIVITY_SIGNAL,
};

enum activity activity_of(const struct function *function);

/* For a parallel region, `region` is `function`. A lock has no region or team, but a site. */
struct tally_key {
    uint32_t function, region, team, site, process;
};

/* Of a parallel region, only the forking thread's share is tallied. */
struct tally {
    uint64_t calls, time;
    uint64_t shortest, longest;
    uint64_t forks, nested_forks; /* in and out of the view */
};

/* All zeros is empty. */
struct tallies {
    struct intern keys;
    ARRAY(struct tally) values;
};

uint32_t tallies_find(struct tallies *tallies, const struct tally_key *key);
void tallies_free(struct tallies *tallies);

struct follower {
    struct tallies tallies;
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

struct follower *follower_new(const uint8_t *activities, uint32_t location);
void follower_free(struct follower *follower);

/* As in struct analysis. */
void follow_enter(void *follower, const struct cursor *at, const struct frame *frame);
void follow_leave(void *follower, const struct cursor *at, const struct frame *frame);
void follow_event(void *follower, const struct cursor *at, const struct event *event);
/* Accounts for the time up to the cursor. */
void follow_time(struct follower *follower, const struct cursor *at);

#endif
