/* Finding the Python frames of the interrupted thread, and their places among its C frames.
 *
 * It runs in a signal handler, at any instruction of the interpreter, with or without the GIL. It
 * changes nothing of the interpreter's, and takes only the recorder's lock, for a new function. */
#ifndef TPROF_PYTHON_FRAMES_H
#define TPROF_PYTHON_FRAMES_H
#include "common/format/samples.h"
#include "libtrace/sampler/python/code.h"

/* What the unwinder has found, innermost first. */
struct c_stack {
    const uint64_t *frames;
    const uintptr_t *stack_pointers;
    size_t count;
};

/* One thread's, and zero at first. */
struct python_frames {
    size_t count;
    uint64_t words[SAMPLES_MAX_FRAMES]; /* innermost first */
    /* For each, the index of the C frame that runs it. These indexes never fall. */
    uint16_t runners[SAMPLES_MAX_FRAMES];
    struct code_reader reader;
};

/* Of more frames than there is room for, it keeps the innermost. */
void python_frames_take(struct python_frames *python, const struct c_stack *stack);

#endif
