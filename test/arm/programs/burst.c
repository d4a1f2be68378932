/* burst CALLS: makes that many very short calls, and prints a lower and an upper bound for the
 * seconds that they took together. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

__attribute__((no_instrument_function)) static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* The loop keeps tracecc from taking it for trivial. */
__attribute__((noipa)) void step(int rounds)
{
    while (rounds-- > 0)
        __asm__ volatile("");
}

__attribute__((noipa)) double burst(long calls)
{
    double start = now();

    while (calls-- > 0)
        step(1);
    return now() - start;
}

int main(int argc, char **argv)
{
    double start = now(), inside = burst(argc > 1 ? atol(argv[1]) : 0), outside = now() - start;

    printf("%.9f %.9f\n", inside, outside);
    return 0;
}
