/* Gives each recorded POSIX thread a number, and finds that number by the thread's handle. */
#ifndef TPROF_OMP_REGISTRY_H
#define TPROF_OMP_REGISTRY_H
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

struct thread_start {
    void *routine, *argument;
    uint64_t number;
    bool is_recorded; /* it gets the records of a POSIX thread, and a number */
    bool is_hidden;   /* it works for MPI or for tprof itself */
    bool is_of_mpi;
};

struct thread_entry;

/* Gives `start` the next number, and keeps a copy for the new thread. Returns NULL if memory ran
 * out. Call registry_cancel if the thread cannot be created. */
struct thread_entry *registry_prepare(struct thread_start *start);
void registry_cancel(struct thread_entry *entry);

/* Both the parent and the new thread call this once. Whichever is first registers the handle. So
 * the handle is known before anyone can join the thread, and is never registered after it could
 * have been reused. The second caller does not read `*handle`, which the new thread may have
 * freed. */
struct thread_start registry_arrive(struct thread_entry *entry, const pthread_t *handle);

/* Returns the thread's number, or 0 for a thread that is not recorded. */
uint64_t registry_find(pthread_t handle);
/* Does nothing if `handle` has passed to another thread than `number`. */
void registry_remove(pthread_t handle, uint64_t number);

/* Returns true at the first call in this process. Like the numbers, that starts anew at a fork. */
bool registry_note_late_join(void);

#endif
