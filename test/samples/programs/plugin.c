/* This plugin is built twice, with -DNAME=first and second. With -DEARLY it starts a thread while
 * it is loaded, as a threaded BLAS does. */
#include "spin.h"

#include <pthread.h>

#ifndef NAME
#define NAME plugin
#endif

KEPT void NAME(long steps)
{
    SPIN(steps);
}

#ifdef EARLY
static pthread_t thread;

static void *early_work(void *unused)
{
    SPIN_FOR(0.3);
    return unused;
}

__attribute__((constructor)) static void start(void)
{
    pthread_create(&thread, NULL, early_work, NULL);
}

__attribute__((destructor)) static void stop(void)
{
    pthread_join(thread, NULL);
}
#endif
