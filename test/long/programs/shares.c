/* A team of two takes 20 rounds in `early`, and as many after it. In each, the main thread spends a
 * third of its time in `brief`, while the other is in `tick`. Both call `nap`. */
#include <omp.h>
#include <unistd.h>

static __attribute__((noinline)) void nap(int milliseconds)
{
    usleep(1000 * milliseconds);
}

static __attribute__((noinline)) void brief(void)
{
    nap(3);
}

static __attribute__((noinline)) void tick(void)
{
    nap(9);
}

static __attribute__((noinline)) void take_rounds(void)
{
    for (int round = 0; round < 20; round++) {
#pragma omp parallel num_threads(2)
        if (omp_get_thread_num() == 0) {
            nap(6);
            brief();
        } else {
            tick();
        }
    }
}

static __attribute__((noinline)) void early(void)
{
    take_rounds();
}

int main(void)
{
    early();
    take_rounds();
    return 0;
}
