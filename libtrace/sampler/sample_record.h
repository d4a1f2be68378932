/* Recording one sample: the interrupted thread's stack, as far as it differs from the previous one
 * (common/format/samples.h). A thread gets its memory and its stream with its first sample. */
#ifndef TPROF_SAMPLER_SAMPLE_RECORD_H
#define TPROF_SAMPLER_SAMPLE_RECORD_H
#include "common/format/samples.h"
#include "libtrace/adapter.h"

#include <ucontext.h>

/* One signal of a sample timer. */
struct tick {
    const ucontext_t *context; /* of the interrupted code */
    /* The thread's location if it is known. tprof_thread would not give it under tprof_hold. */
    struct tprof_thread *thread;
    enum samples_source source;
    uint32_t period_ns;
    uint32_t periods;  /* how many periods the signal stands for */
    uint32_t new_call; /* only for sample_record_callers */
};

/* Loads the library that follows stacks. If that fails, it warns and returns false. */
bool sample_load_unwinder(void);

/* For the signal handler. */
void sample_record(const struct tick *tick);

/* Defines the stack from which this thread is about to enter `region` (SAMPLES_CALLERS). */
void sample_record_callers(uint32_t region);

/* Frees this thread's memory for samples. */
void sample_free_workspace(void);

#endif
