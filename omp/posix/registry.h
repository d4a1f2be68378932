/* The numbers of the POSIX threads that were recorded, by their handles. */
#ifndef TPROF_OMP_REGISTRY_H
#define TPROF_OMP_REGISTRY_H
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

struct thread_start {
    void *routine, *argument;
    uint64_t number;
    bool is_recorded; /* with the records of a POSIX thread; only then has it a number */
    bool is_hidden;   /* it works for MPI or for tprof itself */
};

struct launch;

/* Gives `start` the next number, and keeps a copy for the new thread. NULL if memory ran out. */
struct launch *launch_prepare(struct thread_start *start);
void launch_cancel(struct launch *launch);

/* Both the parent and the new thread call this once. Whoever is first registers the handle, so it
 * is known before anyone can join it, and not after it could have been reused. The second does not
 * read `*handle`, which the new thread may have freed. */
struct thread_start launch_arrive(struct launch *launch, const pthread_t *handle);

/* 0 for a thread that is not recorded. */
uint64_t registry_find(pthread_t handle);
/* Does nothing if `handle` has passed to another thread than `number`. */
void registry_remove(pthread_t handle, uint64_t number);

#endif
