/* The two things in the kernel that can send a thread the sampler's signal as it uses processor
 * time. Neither holds a descriptor, and neither fork nor exec passes them on. */
#ifndef TPROF_SAMPLER_SIGNAL_SOURCE_H
#define TPROF_SAMPLER_SIGNAL_SOURCE_H
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

/* All zeros has neither. */
struct signal_source {
    void *perf_page;
    int timer;
    bool has_timer;
};

/* Whether the signal of a POSIX timer on processor time never interrupts a system call. */
bool timers_are_harmless(void);

/* These are for the calling thread, and return 0 or a negative errno. The perf event starts at once
 * and counts only in user mode. The timer must still be set, and its signals carry `mark`. */
int source_add_perf(struct signal_source *source, uint64_t period_ns);
int source_add_timer(struct signal_source *source, clockid_t clock, void *mark);

void source_stop(struct signal_source *source);

#endif
