/* OpenMP is still in use while the process ends: in a library's destructor, and on a thread. */
#include "clock.h"

#include <omp.h>
#include <pthread.h>

#ifdef LIBRARY
static omp_lock_t lock;

__attribute__((constructor)) static void begin(void)
{
    omp_init_lock(&lock);
}

__attribute__((destructor)) static void end(void)
{
#pragma omp parallel num_threads(2)
    {
        omp_set_lock(&lock);
        puts("ending");
        omp_unset_lock(&lock);
    }
    omp_destroy_lock(&lock);
}
#else
static void *work(void *unused)
{
    while (unused == NULL) {
#pragma omp parallel num_threads(2)
#pragma omp critical
        now();
    }
    return unused;
}

int main(void)
{
    pthread_t thread;

    pthread_create(&thread, NULL, work, NULL);
    rest(20);
    return 5;
}
#endif
