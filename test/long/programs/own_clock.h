/* Gives a program a clock that moves only when it adds to `passed_ns`. */
#ifndef TEST_LONG_OWN_CLOCK_H
#define TEST_LONG_OWN_CLOCK_H
#include <stdint.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define UNTRACED __attribute__((no_instrument_function))

static _Atomic uint64_t passed_ns;

/* The recorder gets this one in place of the C library's. */
UNTRACED int clock_gettime(clockid_t clock, struct timespec *now)
{
    static struct timespec starts[CLOCK_MONOTONIC + 1];

    if (clock != CLOCK_REALTIME && clock != CLOCK_MONOTONIC)
        return (int)syscall(SYS_clock_gettime, clock, now);
    if (starts[clock].tv_sec == 0)
        syscall(SYS_clock_gettime, clock, &starts[clock]);

    uint64_t ns = (uint64_t)starts[clock].tv_nsec + passed_ns;

    *now = (struct timespec){starts[clock].tv_sec + (time_t)(ns / 1000000000),
                             (long)(ns % 1000000000)};
    return 0;
}

#endif
