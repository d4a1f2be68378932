/* Takes two locks very often. At the end one thread waits long for the first. */
#include "clock.h"

#include <omp.h>
#include <stdatomic.h>

static long sum;
static atomic_int is_resting;

__attribute__((noinline)) static void add(long milliseconds)
{
#pragma omp critical
    {
        if (milliseconds > 0) {
            is_resting = 1;
            rest(milliseconds);
        }
        sum++;
    }
}

int main(void)
{
    omp_lock_t lock;

#pragma omp parallel num_threads(2)
    {
#pragma omp for
        for (int i = 0; i < 400000; i++)
            add(0);
        if (omp_get_thread_num() == 0) {
            add(300);
        } else {
            double start;

            while (!is_resting)
                rest(1);
            start = now();
            add(0);
            tell("waited", now() - start);
        }
    }
    omp_init_lock(&lock);
    for (int i = 0; i < 200000; i++) {
        omp_set_lock(&lock);
        sum++;
        omp_unset_lock(&lock);
    }
    printf("%ld\n", sum);
    return 0;
}
