/* Measures how long a process is kept off a processor, from the kernel's count of the time that
 * each thread has stood in a run queue. Threads that work together wait for the one that is held up
 * most, so from one look to the next that thread's time counts. */
#ifndef TPROF_WATCH_STARVATION_H
#define TPROF_WATCH_STARVATION_H
#include "common/base/alloc.h"

#include <stdbool.h>
#include <stdint.h>

struct scheduled_thread {
    uint32_t id;
    uint64_t running_ns, ready_ns;
};

typedef ARRAY(struct scheduled_thread) scheduled_threads;

struct starvation {
    scheduled_threads threads; /* at the last look, by id */
    uint64_t ns;               /* since the first look */
    uint64_t next_look_ns, last_cost_ns;
};

/* Returns false if the kernel does not tell, or if it is too early: a look at very many threads
 * takes long, and is then made less often. */
bool starvation_look(struct starvation *starvation, uint32_t pid, uint64_t now_ns);

/* Sets the time of the next look, after one that took `cost_ns`. It takes two slow looks in a row
 * to put it off, since a single one may have been slowed by the very load that is to be measured.
 */
void starvation_plan(struct starvation *starvation, uint64_t now_ns, uint64_t cost_ns);

/* How many CPUs a thread of this job could be bound to on this host, or 0. */
uint32_t usable_cpus(void);

#endif
