/* Two POSIX threads do equal work, and a third sleeps. */
#include <pthread.h>
#include <unistd.h>

static void *work(void *unused)
{
    volatile double sum = 0;

#pragma omp parallel num_threads(1)
    sum += 1;
    for (int i = 0; i < 50000000; i++)
        sum += i;
    return unused;
}

static void *doze(void *unused)
{
    pause();
    return unused;
}

int main(void)
{
    pthread_t worker, sleeper;

    pthread_create(&sleeper, NULL, doze, NULL);
    pthread_create(&worker, NULL, work, NULL);
    work(NULL);
    pthread_join(worker, NULL);
}
