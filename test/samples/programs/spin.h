/* Macros that spend processor time in user mode and on one source line. */
#ifndef SPIN_H
#define SPIN_H
#include <time.h>

#define SPIN(steps)                                                                                \
    for (long step = 0, end = (steps); step < end; step++)                                         \
    __asm__ volatile("nop; nop; nop; nop")

#define KEPT __attribute__((noinline))
/* Ends a function, so that its last call is no jump. */
#define NO_TAIL_CALL __asm__ volatile("")

static inline double thread_seconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

#define SPIN_FOR(seconds)                                                                          \
    for (double until = thread_seconds() + (seconds); thread_seconds() < until;)                   \
    SPIN(500000)

#endif
