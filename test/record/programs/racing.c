/* Several threads at once do all that makes the recorder share state: they define, grow, flush,
 * throttle, pause, begin and end. The test builds the recorder under ThreadSanitizer. */
#include "common.h"

#include "libtrace/adapter.h"

#define THREADS 4
#define CALLS 110000
#define NAMES 400

LEAF(hot)

static int racers;

TRACED void *short_lived(void *unused)
{
    return unused;
}

TRACED void *race(void *which)
{
    static const char sites[NAMES];
    char name[32];
    pthread_t child;

    __atomic_add_fetch(&racers, 1, __ATOMIC_RELAXED);
    for (int i = 0; i < NAMES; i++) {
        snprintf(name, sizeof name, "region %d", i);

        uint32_t region = tprof_region(name, TPROF_PARADIGM_USER, TPROF_ROLE_CODE);
        struct tprof_thread *thread = tprof_call_begin(region, &sites[i]);

        if (thread != NULL) {
            tprof_stamp(thread);
            tprof_leave_folded(thread, region);
        }
        tprof_note("every thread says this");
        if (i % 100 == 0 && pthread_create(&child, NULL, short_lived, NULL) == 0)
            pthread_join(child, NULL);
    }
    /* A pause would hide the call of a thread that starts late. A barrier would hide races. */
    while (which == NULL && __atomic_load_n(&racers, __ATOMIC_RELAXED) < THREADS)
        usleep(100);
    for (int i = 0; i < CALLS; i++) {
        hot();
        if (which == NULL && i < 200)
            tprof_set_paused(i % 2 == 0);
    }
    return NULL;
}

int main(void)
{
    pthread_t threads[THREADS];

    for (long i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, race, (void *)i);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
