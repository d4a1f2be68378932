/* In each of its steps, the main thread starts as many threads as its argument says, and waits for
 * them. They share 0.4 s of `kernel` in all. */
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#define STEPS 4

static int count;

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void *kernel(void *unused)
{
    for (double end = now() + 0.4 / STEPS / count; now() < end;)
        for (volatile int i = 0; i < 20000; i++)
            continue;
    return unused;
}

int main(int argc, char **argv)
{
    pthread_t threads[8];

    count = argc > 1 ? atoi(argv[1]) : 1;
    for (int step = 0; step < STEPS; step++) {
        for (int i = 0; i < count; i++)
            pthread_create(&threads[i], NULL, kernel, NULL);
        for (int i = 0; i < count; i++)
            pthread_join(threads[i], NULL);
    }
    return 0;
}
