/* In the phase `first`, two threads spend 0.3 s each in `relax`, which a parallel loop calls. A
 * task then runs `chore`, and a critical section `guarded`. In the phase `second`, the main thread
 * spends 0.3 s in `alone`. A plain thread then spends 0.2 s in `beside`. */
#include "spin.h"

#include <pthread.h>
#include <tprof.h>

KEPT static void relax(void)
{
    SPIN_FOR(0.3);
}

/* The barrier keeps one thread from taking both iterations. */
KEPT static void sweep(void)
{
    pthread_barrier_t both;

    pthread_barrier_init(&both, NULL, 2);
#pragma omp parallel for schedule(dynamic) num_threads(2)
    for (int i = 0; i < 2; i++) {
        pthread_barrier_wait(&both);
        relax();
    }
    NO_TAIL_CALL;
}

KEPT static void chore(void)
{
    SPIN_FOR(0.1);
}

KEPT static void guarded(void)
{
    SPIN_FOR(0.051);
}

KEPT static void share(void)
{
#pragma omp parallel num_threads(2)
    {
#pragma omp single
#pragma omp task
        chore();
#pragma omp critical
        guarded();
    }
    NO_TAIL_CALL;
}

KEPT static void alone(void)
{
    SPIN_FOR(0.301);
}

KEPT static void *beside(void *unused)
{
    SPIN_FOR(0.2);
    return unused;
}

int main(void)
{
    pthread_t thread;

    tprof_begin("first");
    sweep();
    tprof_end("first");
    share();
    tprof_begin("second");
    alone();
    tprof_end("second");
    pthread_create(&thread, NULL, beside, NULL);
    pthread_join(thread, NULL);
}
