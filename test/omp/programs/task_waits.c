/* Waits for the dependences of tasks, and runs taskloops. Each is in a function of its own. */
#include "clock.h"

#include <stdatomic.h>

#define APART __attribute__((noinline)) static

static int value;
static atomic_int iterations;

/* Returns once the other thread runs the task. */
APART void start_producer(void)
{
    static atomic_int has_started;

    has_started = 0;
#pragma omp task depend(out : value)
    {
        has_started = 1;
        rest(300);
        value++;
    }
    while (!has_started)
        rest(1);
}

APART void awaits(void)
{
    double start = now();

#pragma omp taskwait depend(in : value)
    tell("awaits", now() - start);
}

APART void undeferred(void)
{
    double start = now();

#pragma omp task if (0) depend(inout : value) // undeferred
    value++;
    tell("undeferred", now() - start);
}

APART void few(void)
{
#pragma omp taskloop num_tasks(4) // few
    for (int i = 0; i < 8; i++)
        iterations++;
}

/* libomp hands the creation of so many tasks to tasks of its own. */
APART void many(void)
{
#pragma omp taskloop num_tasks(500) nogroup // many
    for (int i = 0; i < 1000; i++)
        iterations++;
}

APART void last_call(void)
{
#pragma omp taskwait
}

int main(void)
{
#pragma omp parallel num_threads(2)
#pragma omp single
    {
        start_producer();
        awaits();
        start_producer();
        undeferred();
        few();
        many();
        last_call();
        value++;
    }
    printf("%d %d\n", value, iterations);
    return 0;
}
