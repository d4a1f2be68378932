/* Scenes for one rank with two threads. */
#include "scenes.h"

#include <pthread.h>

KEPT static void triangle(void)
{
#pragma omp parallel for num_threads(2) schedule(static, is_fixed ? 1 : 10)
    for (int row = 0; row < 20; row++)
        refine(0.2 * row);
}

KEPT static void one_long_task(void)
{
#pragma omp parallel num_threads(2)
#pragma omp single
    for (int part = 0; part < 8; part++) {
#pragma omp task
        refine(is_fixed ? 4.25 : part == 0 ? 27 : 1);
    }
}

static void serial_part(void)
{
#pragma omp parallel num_threads(2)
    {
        advance(8);
        if (is_fixed)
            refine(10);
    }
    if (!is_fixed)
        refine(20);
}

KEPT static void one_lock(void)
{
#pragma omp parallel for num_threads(2)
    for (int cell = 0; cell < 12; cell++) {
        if (is_fixed) {
            refine(2.5);
        } else {
#pragma omp critical
            refine(2.5);
        }
    }
}

static void *work_under_mutex(void *unused)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

    pthread_mutex_lock(&mutex);
    refine(200);
    pthread_mutex_unlock(&mutex);
    return unused;
}

static void one_mutex(void)
{
    pthread_t helper;

    if (step > 0)
        return;
    pthread_create(&helper, NULL, work_under_mutex, NULL);
    work_under_mutex(NULL);
    pthread_join(helper, NULL);
}

static void sound_loop(void)
{
#pragma omp parallel for num_threads(2) schedule(dynamic)
    for (int row = 0; row < 60; row++)
        advance(1);
}

static void *help(void *unused)
{
    advance(30.0 * STEPS);
    return unused;
}

static void sound_pthreads(void)
{
    static pthread_t helper;

    if (step == 0)
        pthread_create(&helper, NULL, help, NULL);
    advance(30);
    if (step == STEPS - 1)
        pthread_join(helper, NULL);
}

const struct scene THREAD_SCENES[] = {
    SCENE(triangle),  SCENE(one_long_task), SCENE(serial_part),    SCENE(one_lock),
    SCENE(one_mutex), SCENE(sound_loop),    SCENE(sound_pthreads), {0}};
