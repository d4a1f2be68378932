/* The programs sleep in place of working, and tell their tests what they measured themselves. */
#ifndef TEST_OMP_CLOCK_H
#define TEST_OMP_CLOCK_H
#include <stdio.h>
#include <time.h>

#define UNTRACED static inline __attribute__((no_instrument_function))

UNTRACED double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* Sleeps, and returns the seconds that the sleep really took. */
UNTRACED double rest(long milliseconds)
{
    double start = now();

    nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000}, NULL);
    return now() - start;
}

/* Writes a figure to the file `name`, because standard output must not differ from run to run. */
UNTRACED void tell(const char *name, double seconds)
{
    FILE *file = fopen(name, "w");

    fprintf(file, "%f\n", seconds);
    fclose(file);
}

#endif
