/* The layout of the code that is loaded in this process. Nothing here allocates. */
#ifndef TPROF_RECORD_CODE_LAYOUT_H
#define TPROF_RECORD_CODE_LAYOUT_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct code_range {
    const uint8_t *start, *end;
};

/* Whether a binary maps `size` readable bytes at `address`. */
bool code_is_readable(const void *address, size_t size);

/* The readable code from the last entry of the unwind table at or before `address` up to the next
 * entry. That is a function, with any followers that have no entry. False if there is none. */
bool code_function_around(const void *address, struct code_range *function);

#endif
