/* What the wrappers of malloc and its like know of the allocator. */
#ifndef TPROF_MEMORY_WRAPPERS_H
#define TPROF_MEMORY_WRAPPERS_H
#include <stdbool.h>

/* Whether `function` lies in the library whose malloc serves the program. */
bool is_in_allocator(const void *function);

#endif
