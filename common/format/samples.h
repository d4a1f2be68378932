/* The records in a thread's stream of samples. A sample is the thread's call stack, taken after
 * each period of its processor time. Only the frames that differ from the previous sample are
 * stored. */
#ifndef TPROF_FORMAT_SAMPLES_H
#define TPROF_FORMAT_SAMPLES_H
#include "common/format/kinds.h"

#include <stdint.h>

enum samples_kind {
    /* struct samples_clock: the stream's first record */
    SAMPLES_CLOCK = TPROF_KIND(TPROF_FAMILY_SAMPLES, 0),
    /* struct samples_stack, then the code addresses of its new frames, outermost first. A caller's
     * address lies within its call instruction. */
    SAMPLES_STACK,
    /* Only in a digest: the process's struct samples_clock[] and struct samples_context[], each
     * indexed by id */
    SAMPLES_CLOCKS,
    SAMPLES_CONTEXTS,
};

enum samples_source {
    SAMPLES_BY_PERF,
    SAMPLES_BY_TIMER,
};

/* What triggered the samples (enum samples_source), and how often. */
struct samples_clock {
    uint32_t source, period_ns;
};

#define SAMPLES_MAX_DEPTH 500
/* The outermost frame of a stack that could not be followed to its end. */
#define SAMPLES_UNKNOWN_CALLERS 0

struct samples_stack {
    uint16_t periods; /* how many periods the sample stands for */
    uint16_t kept;    /* how many outer frames are those of the previous sample */
    uint32_t unused;
};

#define SAMPLES_NO_PARENT UINT32_MAX
/* In a context, this address stands for any of tprof's own code. */
#define SAMPLES_TRACER 1

/* A "context" is a node in the tree of all sampled stacks: a code address, and its caller's id. */
struct samples_context {
    uint64_t address;
    uint32_t parent, unused;
};

#endif
