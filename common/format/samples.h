/* The records in a thread's stream of samples. A sample is the thread's call stack, and stands for
 * some periods of the thread's time. Only the words that differ from the previous sample are
 * stored. */
#ifndef TPROF_FORMAT_SAMPLES_H
#define TPROF_FORMAT_SAMPLES_H
#include "common/format/core.h"
#include "common/format/kinds.h"

#include <stdbool.h>
#include <stdint.h>

enum samples_kind {
    /* struct samples_clock: the stream's first record */
    SAMPLES_CLOCK = TPROF_KIND(TPROF_FAMILY_SAMPLES, 0),
    /* struct samples_stack, then the new words of its stack */
    SAMPLES_STACK,
    /* Only in a digest: the process's struct samples_clock[] and struct samples_context[], each
     * indexed by id */
    SAMPLES_CLOCKS,
    SAMPLES_CONTEXTS,
    /* A definition: the words of the stack from which a recorded call was first made at its site.
     * It places calls that are too short for any sample. */
    SAMPLES_CALLERS,
    /* A definition: struct samples_python_code, then the function's name and its file */
    SAMPLES_PYTHON_CODE,
};

enum samples_source {
    SAMPLES_BY_PERF,
    SAMPLES_BY_TIMER,
};

/* What triggered the samples (enum samples_source), and the unit of their time. */
struct samples_clock {
    uint32_t source, period_ns;
};

/* A stack is a list of words:
 *
 * 1. Its frames, outermost first. Each is a code address, or a MARK_PYTHON. A caller's address lies
 *    within its call instruction.
 * 2. A MARK_OTHER_END, if the innermost frame is known only to lie between two addresses.
 * 3. A MARK_CALL for each recorded call that was open, outermost first.
 * 4. A MARK_STATE.
 *
 * The stacks of a spool's version 1 and 2 have only frames. */
#define SAMPLES_MAX_FRAMES 500
#define SAMPLES_MAX_DEPTH 511
/* The outermost frame of a stack that could not be followed to its end. */
#define SAMPLES_UNKNOWN_CALLERS 0
/* This frame stands for any of tprof's own code. */
#define SAMPLES_TRACER 1

/* A mark has one of these where a code address has its module. */
enum samples_mark {
    MARK_OTHER_END = 0xfffc, /* the second address, in the module of the frame before it */
    MARK_PYTHON,             /* see samples_python_frame */
    MARK_CALL,  /* the id that its entry has; 0 stands for outer calls that had no room */
    MARK_STATE, /* enum samples_state */
};

/* What the thread did. An archive stores these numbers. */
enum samples_state {
    SAMPLES_COMPUTING,
    SAMPLES_IN_KERNEL,
    SAMPLES_ASLEEP,
    SAMPLES_STARVED, /* it was ready, but kept off a processor */
    SAMPLES_STATES
};

static inline uint64_t samples_mark(enum samples_mark mark, uint64_t value)
{
    return (uint64_t)mark << SPOOL_ADDRESS_BITS | value;
}

static inline unsigned samples_mark_of(uint64_t word)
{
    return (unsigned)(word >> SPOOL_ADDRESS_BITS);
}

static inline uint64_t samples_value_of(uint64_t word)
{
    return word & ((UINT64_C(1) << SPOOL_ADDRESS_BITS) - 1);
}

static inline bool samples_is_frame(uint64_t word)
{
    return samples_mark_of(word) < MARK_OTHER_END || samples_mark_of(word) == MARK_PYTHON;
}

#define SAMPLES_PYTHON_BITS 24

/* Both numbers have SAMPLES_PYTHON_BITS. A line of 0 is unknown. */
static inline uint64_t samples_python_frame(uint32_t code, uint32_t line)
{
    return samples_mark(MARK_PYTHON, (uint64_t)code << SAMPLES_PYTHON_BITS | line);
}

struct samples_python_code {
    uint32_t id, first_line;
};

struct samples_stack {
    uint16_t periods; /* the lower bits of how many periods the sample stands for */
    uint16_t kept;    /* how many of its first words are those of the previous sample */
    uint32_t more_periods;
};

static inline struct samples_stack samples_stack_of(uint64_t periods, uint16_t kept)
{
    return (struct samples_stack){(uint16_t)periods, kept, (uint32_t)(periods >> 16)};
}

static inline uint64_t samples_periods(const struct samples_stack *stack)
{
    return (uint64_t)stack->more_periods << 16 | stack->periods;
}

#define SAMPLES_NO_PARENT UINT32_MAX

/* A "context" is a node in the tree of all sampled stacks: a word, and the id of the one before. */
struct samples_context {
    uint64_t address;
    uint32_t parent, unused;
};

#endif
