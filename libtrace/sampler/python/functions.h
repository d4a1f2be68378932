/* The ids of the Python functions that were sampled. A function is known by its name, its file and
 * its first line, because the address of a code object soon serves another. */
#ifndef TPROF_PYTHON_FUNCTIONS_H
#define TPROF_PYTHON_FUNCTIONS_H
#include "libtrace/sampler/python/text.h"

/* The id of all functions that come after a process has used up its ids. */
#define PYTHON_OTHER_FUNCTIONS 0

struct python_function {
    struct python_text name, file;
    uint32_t first_line;
};

/* Returns the function's id, and defines it (SAMPLES_PYTHON_CODE) unless the process `pid`, which
 * is this one, has done so. */
uint32_t python_function_id(const struct python_function *function, int pid);

#endif
