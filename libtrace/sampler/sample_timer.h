/* A sample timer sends a thread a signal when a sample may be due. It is made of one or both of
 * these:
 *
 * - A POSIX timer that rides on the kernel's tick. It sees the time in the kernel too, but on older
 *   kernels its signal may interrupt a system call.
 * - A perf event, which can have any rate, but counts only in user mode. */
#ifndef TPROF_SAMPLER_SAMPLE_TIMER_H
#define TPROF_SAMPLER_SAMPLE_TIMER_H
#include "common/format/samples.h"
#include "libtrace/sampler/signal_source.h"
#include "libtrace/sampler/time/ledger.h"

#include <signal.h>
#include <stdbool.h>

/* A timer that is all zeros is stopped. */
struct sample_timer {
    struct signal_source source;
    bool *is_account_open; /* the thread's, so that any other thread can close it */
};

/* Why every timer that can be had here might interrupt system calls, or NULL. */
const char *sample_timer_obstacle(void);

/* Starts a timer for the calling thread, `tid`, and tells the user of any failure. One that might
 * interrupt system calls is used only if samples were asked for. Signals must be blocked. */
void sample_timer_start(struct sample_timer *timer, int tid, uint32_t period_ns);
void sample_timer_stop(struct sample_timer *timer);

/* Call this once for each signal. Returns false if no timer sent it. */
bool sample_timer_take_signal(const siginfo_t *info);

/* Whether this thread's latest signal is to be a sample. If so, `report` gets what its timer has
 * seen. */
bool sample_timer_is_due(struct timer_report *report);

/* Whether this thread's timer takes samples in the kernel. If not, the second returns the thread's
 * time there since its latest sample, and otherwise 0. */
bool sample_timer_sees_kernel(void);
uint64_t sample_timer_unseen_kernel(void);

/* What takes the samples of this thread. */
enum samples_source sample_timer_source(void);

#endif
