/* Two threads at once fork nested teams of seeded random sizes. Each member marks its share
 * with the place that OpenMP says it has. */
#include "../../support/random.h"

#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

void tprof_begin(const char *name);
void tprof_end(const char *name);

static atomic_int shares;

static void fork_team(uint64_t seed, int depth)
{
    omp_set_num_threads(1 + (int)random_below(&seed, 4));
#pragma omp parallel firstprivate(seed)
    {
        char name[64];

        snprintf(name, sizeof name, "place %d %d", omp_get_thread_num(), omp_get_num_threads());
        tprof_begin(name);
        tprof_end(name);
        shares++;
        seed += omp_get_thread_num();
        if (depth < 3 && random_below(&seed, 3) == 0)
            fork_team(seed, depth + 1);
    }
}

static void *fork_teams(void *seed)
{
    /* The third level then gets one thread, whatever it asks for. */
    omp_set_max_active_levels(2);
    for (int round = 0; round < 60; round++)
        fork_team(random_below(seed, UINT32_MAX), 1);
    return NULL;
}

int main(int count, char **arguments)
{
    uint64_t seed = count > 1 ? strtoul(arguments[1], NULL, 10) : 0, other_seed = seed + 1000;
    pthread_t other;

    pthread_create(&other, NULL, fork_teams, &other_seed);
    fork_teams(&seed);
    pthread_join(other, NULL);
    printf("%d\n", shares);
    return 0;
}
