/* Prints the nanoseconds that one of many empty parallel regions of two threads takes. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

static void run_regions(long count)
{
    for (long i = 0; i < count; i++) {
#pragma omp parallel num_threads(2)
        __asm__ volatile("");
    }
}

int main(int count, char **arguments)
{
    long regions = count > 1 ? strtol(arguments[1], NULL, 10) : 1;
    double start;

    run_regions(1000);
    start = omp_get_wtime();
    run_regions(regions);
    printf("%f\n", (omp_get_wtime() - start) / (double)regions * 1e9);
    return 0;
}
