/* The list of the threads that are sampled or wait for it. A thread starts and stops its own timer,
 * but any thread may have to stop them all. */
#ifndef TPROF_SAMPLER_SAMPLE_THREADS_H
#define TPROF_SAMPLER_SAMPLE_THREADS_H
#include "libtrace/adapter.h"
#include "libtrace/sampler/sample_alarm.h"
#include "libtrace/sampler/sample_timer.h"

struct sampled_thread {
    struct sample_timer timer;
    struct signal_source alarm;
    struct tprof_thread *location; /* NULL unless the timer runs */

    struct sampled_thread *next;
    bool is_taken, is_locked;
};

/* Returns an entry with nothing running, or NULL if there is no memory. */
struct sampled_thread *sampled_thread_new(void);
void sampled_thread_free(struct sampled_thread *thread);

/* Calls `work` with the entry locked, unless all were stopped. Signals must be blocked. */
void sampled_thread_work(struct sampled_thread *thread,
                         void (*work)(struct sampled_thread *, void *), void *argument);

/* A `work` that stops the timer and the alarm. */
void sampled_thread_stop(struct sampled_thread *thread, void *unused);

/* Stops every timer and alarm for good. Signals must be blocked. */
void sampled_threads_stop(void);

/* For the child of a fork, which has inherited no timer. */
void sampled_threads_forget(void);

#endif
