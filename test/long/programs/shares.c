/* In each of 20 rounds, one thread of a team spends a third of its time in `brief`, while the other
 * is in `tick`. Both call `nap`. */
#include <omp.h>
#include <unistd.h>

static __attribute__((noinline)) void nap(int milliseconds)
{
    usleep(1000 * milliseconds);
}

static __attribute__((noinline)) void brief(void)
{
    nap(5);
}

static __attribute__((noinline)) void tick(void)
{
    nap(15);
}

int main(void)
{
    for (int round = 0; round < 20; round++) {
#pragma omp parallel num_threads(2)
        if (omp_get_thread_num() == 0) {
            nap(10);
            brief();
        } else {
            tick();
        }
    }
    return 0;
}
