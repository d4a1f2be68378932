/* Finding CPython in this process: in the program itself, or in a library with "python" in its
 * name. Only the modules that samples meet are looked at, each of them once. */
#ifndef TPROF_PYTHON_INTERPRETER_H
#define TPROF_PYTHON_INTERPRETER_H
#include "libtrace/sampler/python/layouts.h"

#include <stdbool.h>

/* A function of the interpreter. */
struct code_span {
    uint64_t start; /* a code address */
    size_t size;
};

struct python_interpreter {
    const struct python_layout *layout; /* NULL for an unknown version or build */
    unsigned major, minor;              /* both are 0 before 3.9 */
    unsigned module;                    /* as code addresses have it */
    struct code_span evaluate_frame, evaluate_code;
    uintptr_t code_type;
    /* PyGILState_GetThisThreadState, which only reads a thread-specific value. CPython's own
     * faulthandler calls it in signal handlers too. */
    void *(*thread_state)(void);
    uint64_t thread_state_code_address;
};

static inline bool code_span_holds(const struct code_span *span, uint64_t code_address)
{
    return code_address - span->start < span->size;
}

/* Returns the interpreter if it may be running on the stack that has these code addresses,
 * innermost first. If one runs there whose layout is unknown, it leaves a note and returns NULL. */
const struct python_interpreter *python_interpreter_in(const uint64_t *frames, size_t count);

#endif
