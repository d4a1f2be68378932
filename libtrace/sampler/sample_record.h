/* Recording a thread's samples: at a timer's signal, after a blocking call, and at its end. Each
 * takes its weight from the thread's account (time/account.h). A thread gets its memory and its
 * stream with its first sample. */
#ifndef TPROF_SAMPLER_SAMPLE_RECORD_H
#define TPROF_SAMPLER_SAMPLE_RECORD_H
#include "libtrace/sampler/time/account.h"

#include <ucontext.h>

/* These two must run as the work of tprof_call_aside does. The first is for the signal handler. The
 * second defines the stack from which this thread is about to enter `region` (SAMPLES_CALLERS). */
void sample_record(const ucontext_t *context);
void sample_record_callers(uint32_t region);

/* For the wrapper of a blocking call, once account_end_wait has returned true. */
void sample_record_wait(const struct wait *wait);

/* Frees this thread's memory for samples. */
void sample_free_workspace(void);

#endif
