/* Builds and runs programs/wander.c. */
#ifndef TEST_LONG_WANDERING_H
#define TEST_LONG_WANDERING_H
#include "test/long/long.h"

#include <stdlib.h>

/* It makes the buffers as small as they can be, so that there are many flushes. */
#define SMALL_BUFFERS "TPROF_MAX_SIZE=4M"

static inline void build_wander(void)
{
    run_ok("TPROF_CC=gcc tracecc -O0 -g -I \"$SRC\" -finstrument-functions-exclude-function-list="
           "random_below " LONG_PROGRAMS "/wander.c -o wander");
    setenv("TPROF_CLOCK", "monotonic", 1);
    setenv("TPROF_THROTTLE", "off", 1);
    setenv("TPROF_COLLECT", "-io", 1);
}

/* How many calls of `leaf` the program has counted. */
static inline long counted_calls(void)
{
    return (long)number_in(run_ok("od -An -t u8 count"));
}

static inline double bytes_in(const char *path)
{
    return number_in(
        run_ok("find %s -type f -printf '%%s\\n' | awk '{ sum += $1 } END { print sum }'", path));
}

#endif
