/* Runs an uneven loop and an even region on three threads. */
#include "clock.h"

#include <omp.h>

#define THREADS 3
#define ROUNDS 4

static double finished[THREADS];

/* The region shares no local variable, so an optimising GCC ends this function with a jump into the
 * runtime. */
__attribute__((noinline)) static void even(void)
{
#pragma omp parallel num_threads(THREADS) // even
    rest(5);
}

/* Returns the mean thread's wait. */
__attribute__((noinline)) static double uneven(void)
{
    double end, waited = 0;

#pragma omp parallel for num_threads(THREADS) schedule(static) // uneven
    for (int i = 0; i < THREADS; i++) {
        rest(10 + 60 * i);
        finished[i] = now();
    }
    end = now();
    for (int i = 0; i < THREADS; i++)
        waited += end - finished[i];
    return waited / THREADS;
}

int main(void)
{
    double imbalance = 0, start;

    even();
    start = now();
    for (int round = 0; round < ROUNDS; round++)
        imbalance += uneven();
    tell("time", now() - start);
    tell("imbalance", imbalance);
    printf("%d rounds\n", ROUNDS);
    return 3;
}
