/* Uses OpenMP tasks in the way that the argument names. */
#include "clock.h"

#include <omp.h>
#include <stdatomic.h>
#include <string.h>

static double worked;

static void work(long milliseconds)
{
    double seconds = rest(milliseconds);

#pragma omp atomic
    worked += seconds;
}

/* All of these tasks run in the closing barrier. */
static int in_barrier(void)
{
    double start = now();

#pragma omp parallel num_threads(2)
#pragma omp master
    for (int i = 0; i < 20; i++) {
#pragma omp task // barrier
        work(30);
    }
    tell("time", now() - start);
    return 20;
}

/* Under Clang each yield suspends the task, and any thread may resume it. */
static int untied(int threads)
{
    atomic_int steps = 0, moves = 0;

#pragma omp parallel num_threads(threads)
#pragma omp single
    for (int i = 0; i < 12; i++) {
#pragma omp task untied shared(steps, moves) // untied
        {
            int thread = omp_get_thread_num();

            for (int step = 0; step < 4; step++) {
                work(8);
                steps++;
#pragma omp taskyield
                moves += thread != omp_get_thread_num();
            }
        }
    }
    tell("moves", moves);
    return steps;
}

static int cancelled(void)
{
    atomic_int started = 0;

#pragma omp parallel num_threads(2)
#pragma omp single
#pragma omp taskgroup
    for (int i = 0; i < 100; i++) {
#pragma omp task shared(started) // cancelled
        {
            if (++started >= 5) {
#pragma omp cancel taskgroup
            }
            work(2);
        }
#pragma omp task untied
        {
#pragma omp taskyield
            work(1);
        }
    }
    tell("started", started);
    return started < 100;
}

static int fibonacci(int n)
{
    int a, b;

    if (n < 2)
        return n;
#pragma omp task shared(a) if (n > 4) // left
    a = fibonacci(n - 1);
#pragma omp task shared(b) untied // right
    b = fibonacci(n - 2);
#pragma omp taskwait
    return a + b;
}

/* Makes recursive tasks outside a team, in a team, and in a team that a task forks. */
static int recursive(void)
{
    int sum = fibonacci(5);

#pragma omp parallel num_threads(3)
#pragma omp single
    {
        sum += fibonacci(14);
#pragma omp task
#pragma omp parallel
        sum += fibonacci(5);
#ifdef __clang__
#pragma omp taskloop num_tasks(7)
        for (int i = 0; i < 70; i++)
            now();
#endif
    }
    return sum;
}

int main(int count, char **arguments)
{
    const char *way = count > 1 ? arguments[1] : "";

    printf("%d\n", strcmp(way, "barrier") == 0  ? in_barrier()
                   : strcmp(way, "untied") == 0 ? untied(3)
                   : strcmp(way, "alone") == 0  ? untied(1)
                   : strcmp(way, "cancel") == 0 ? cancelled()
                                                : recursive());
    tell("worked", worked);
    return 0;
}
