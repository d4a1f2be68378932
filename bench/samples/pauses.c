/* Watches the clock for a moment, and prints the median of the pauses in it, in microseconds. Under
 * a sampler with a high rate nearly all of them are samples. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define PAUSES 2001
#define SHORTEST_NS 1000

static long now_ns(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

static int rising(const void *left, const void *right)
{
    long a = *(const long *)left, b = *(const long *)right;

    return (a > b) - (a < b);
}

int main(void)
{
    static long pauses[PAUSES];
    long before = now_ns();

    for (int count = 0; count < PAUSES;) {
        long now = now_ns();

        if (now - before > SHORTEST_NS)
            pauses[count++] = now - before;
        before = now;
    }
    qsort(pauses, PAUSES, sizeof *pauses, rising);

    long median = pauses[PAUSES / 2];

    printf("%g\n", (double)median / 1000);
    return 0;
}
