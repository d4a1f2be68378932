/* Mixes short deferred tasks with waits for their dependences. Each step changes a sum in a way
 * that depends on the order, and the program prints the sums. */
#include <omp.h>
#include <stdio.h>

#define STEPS 60000

static unsigned long sum, seen;

static void with_undeferred_tasks(void)
{
    for (long i = 0; i < STEPS; i++) {
#pragma omp task depend(inout : sum) if (i % 3)
        sum = 3 * sum + i;
    }
}

static void with_taskwait(void)
{
    for (long i = 0; i < STEPS; i++) {
#pragma omp task depend(inout : sum) untied
        sum = 3 * sum + i;
        if (i % 3 == 0) {
#pragma omp taskwait depend(in : sum)
            seen += sum;
        }
    }
}

static void with_other_kinds(void)
{
    omp_depend_t reads, excludes;

#pragma omp depobj(reads) depend(in : sum)
#pragma omp depobj(excludes) depend(mutexinoutset : sum)
    for (long i = 0; i < STEPS / 10; i++) {
#pragma omp task depend(mutexinoutset : sum) if (i % 2)
        sum = 3 * sum + i;
#pragma omp task depend(depobj : excludes) if (i % 5)
        sum = 5 * sum + i;
#pragma omp task depend(depobj : reads) depend(inout : seen) if (i % 3)
        seen = 3 * seen + sum;
#pragma omp task depend(iterator(int k = 0 : 0), in : sum) if (0)
        __asm__ volatile("");
    }
}

int main(void)
{
    void (*const parts[])(void) = {with_undeferred_tasks, with_taskwait, with_other_kinds};

    for (int i = 0; i < 3; i++) {
#pragma omp parallel num_threads(3)
#pragma omp single
        parts[i]();
        printf("%lu %lu\n", sum, seen);
    }
    return 0;
}
