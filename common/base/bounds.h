/* The lesser and the greater of two times, sizes or counts. */
#ifndef TPROF_BASE_BOUNDS_H
#define TPROF_BASE_BOUNDS_H
#include <stdint.h>

static inline uint64_t least_of(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t most_of(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

#endif
