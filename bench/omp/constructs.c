/* Prints the nanoseconds that one use of an OpenMP construct takes when all threads do nothing
 * else. The arguments are the construct and the number of uses. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static volatile long sum;

static void critical(long count)
{
#pragma omp parallel for
    for (long i = 0; i < count; i++) {
#pragma omp critical
        sum += i;
    }
}

static void named_critical(long count)
{
#pragma omp parallel for
    for (long i = 0; i < count; i++) {
#pragma omp critical(name)
        sum += i;
    }
}

/* No instruction adds to a long double atomically, so the runtime takes a lock. */
static void atomic(long count)
{
    static long double wide;

#pragma omp parallel for
    for (long i = 0; i < count; i++) {
#pragma omp atomic
        wide += i;
    }
}

static void lock(long count)
{
    omp_lock_t lock;

    omp_init_lock(&lock);
#pragma omp parallel for
    for (long i = 0; i < count; i++) {
        omp_set_lock(&lock);
        sum += i;
        omp_unset_lock(&lock);
    }
    omp_destroy_lock(&lock);
}

static void nest_lock(long count)
{
    omp_nest_lock_t lock;

    omp_init_nest_lock(&lock);
#pragma omp parallel for
    for (long i = 0; i < count; i++) {
        omp_set_nest_lock(&lock);
        sum += i;
        omp_unset_nest_lock(&lock);
    }
    omp_destroy_nest_lock(&lock);
}

static void ordered(long count)
{
#pragma omp parallel for ordered schedule(static, 1)
    for (long i = 0; i < count; i++) {
#pragma omp ordered
        sum += i;
    }
}

static void dynamic(long count)
{
#pragma omp parallel for schedule(dynamic)
    for (long i = 0; i < count; i++)
        __asm__ volatile("");
}

static void dynamic_loops(long count)
{
#pragma omp parallel
    for (long loop = 0; loop < count; loop++) {
#pragma omp for schedule(dynamic)
        for (long i = 0; i < 16; i++)
            __asm__ volatile("");
    }
}

static void guided_loops(long count)
{
#pragma omp parallel
    for (long loop = 0; loop < count; loop++) {
#pragma omp for schedule(guided)
        for (long i = 0; i < 1000; i++)
            __asm__ volatile("");
    }
}

static void barrier(long count)
{
#pragma omp parallel
    for (long i = 0; i < count; i++) {
#pragma omp barrier
    }
}

static void single(long count)
{
#pragma omp parallel
    for (long i = 0; i < count; i++) {
#pragma omp single
        sum += i;
    }
}

static void region(long count)
{
    for (long i = 0; i < count; i++) {
#pragma omp parallel
        __asm__ volatile("");
    }
}

static void task(long count)
{
#pragma omp parallel
#pragma omp single
    for (long i = 0; i < count; i++) {
#pragma omp task
        __asm__ volatile("");
    }
}

static void dependent_task(long count)
{
#pragma omp parallel
#pragma omp single
    for (long i = 0; i < count; i++) {
#pragma omp task depend(inout : sum)
        sum += i;
    }
}

static void taskwait(long count)
{
#pragma omp parallel for
    for (long i = 0; i < count; i++) {
#pragma omp task
        __asm__ volatile("");
#pragma omp taskwait
    }
}

int main(int count, char **arguments)
{
#define CONSTRUCT(name)                                                                            \
    {                                                                                              \
#name, name                                                                                \
    }
    static const struct {
        const char *name;
        void (*use)(long count);
    } constructs[] = {
        CONSTRUCT(critical), CONSTRUCT(named_critical), CONSTRUCT(atomic),
        CONSTRUCT(lock),     CONSTRUCT(nest_lock),      CONSTRUCT(ordered),
        CONSTRUCT(dynamic),  CONSTRUCT(dynamic_loops),  CONSTRUCT(guided_loops),
        CONSTRUCT(barrier),  CONSTRUCT(single),         CONSTRUCT(region),
        CONSTRUCT(task),     CONSTRUCT(dependent_task), CONSTRUCT(taskwait),
    };

    for (size_t i = 0; count == 3 && i < sizeof constructs / sizeof *constructs; i++) {
        if (strcmp(arguments[1], constructs[i].name) == 0) {
            long uses = strtol(arguments[2], NULL, 10);
            double start;

            constructs[i].use(100);
            start = omp_get_wtime();
            constructs[i].use(uses);
            printf("%f\n", (omp_get_wtime() - start) / (double)uses * 1e9);
            return 0;
        }
    }
    fputs("usage: constructs CONSTRUCT COUNT\n", stderr);
    return 2;
}
