#include "tools/tprof/diagnosis/waits/causes.h"

#include "tools/tprof/diagnosis/waits/estimate.h"

#include <math.h>

/* A function of the program is blamed before an MPI call if it explains this much of the wait. */
#define OWN_FAULT 0.3

void add_excess(struct excesses *excesses, uint64_t key, double ticks)
{
    uint32_t index = map_number(&excesses->index, key);

    if (index == excesses->all.count)
        ARRAY_ADD(excesses->all)->key = key;
    excesses->all.items[index].ticks += ticks;
}

static uint32_t function_of(const struct mpi_run *run, const struct excess *excess)
{
    uint32_t path = (uint32_t)excess->key;

    return path != NONE ? trace_path(run->trace, path).function : NONE;
}

static void choose_functions(struct mpi_run *run, const struct excesses *excesses)
{
    struct waits *waits = &run->waits;
    double *sampled = xcalloc(waits->causes.count, sizeof *sampled);
    double *best = xcalloc(waits->causes.count, sizeof *best);
    struct excesses functions = {0};

    EACH (sample, run->samples)
        sampled[sample->cause] +=
            sample->weight * (double)(sample->late_arrives - sample->waiter_arrives);
    EACH (excess, excesses->all)
        add_excess(&functions, map_key(excess->key >> 32, function_of(run, excess)), excess->ticks);
    EACH (excess, functions.all) {
        uint32_t index = excess->key >> 32, function = (uint32_t)excess->key;
        double share = excess->ticks / sampled[index];
        bool is_own = function != NONE && run->roles[function] == 0;
        double score = is_own ? share : fmin(share, OWN_FAULT + share * 1e-6);

        if (function != NONE && score > best[index]) {
            best[index] = score;
            waits->causes.items[index].function = function;
            waits->causes.items[index].explained = fmin(share, 1);
        }
    }
    map_free(&functions.index);
    free(functions.all.items);
    free(best);
    free(sampled);
}

static void choose_paths(struct mpi_run *run, const struct excesses *excesses)
{
    struct waits *waits = &run->waits;
    double *best = xcalloc(waits->causes.count, sizeof *best);

    EACH (excess, excesses->all) {
        uint32_t index = excess->key >> 32;

        if (function_of(run, excess) == waits->causes.items[index].function &&
            excess->ticks > best[index]) {
            best[index] = excess->ticks;
            waits->causes.items[index].path = (uint32_t)excess->key;
        }
    }
    free(best);
}

/* Unless the totals confirm the cause's path, the program's path with most excess there replaces
 * it. Where ranks take turns, they have none. */
static void check_with_totals(struct mpi_run *run, struct cause *cause, struct parties parties)
{
    const struct thread_totals *waiter = &run->estimate->threads[parties.waiter];
    double least = EXPLAINS * (double)parties.waited, largest = least;
    uint32_t path = NONE;
    bool is_confirmed = false;
    struct map index = {0};

    EACH (total, waiter->paths)
        map_set(&index, total->path, total - waiter->paths.items);
    EACH (total, run->estimate->threads[parties.late].paths) {
        uint32_t other = map_get(&index, total->path);
        double excess = total->own - (other != NONE ? waiter->paths.items[other].own : 0);

        if (total->path == NONE)
            continue;
        is_confirmed |= total->path == cause->path && excess > least;
        if (!total->kind.in_mpi && excess > largest) {
            largest = excess;
            path = total->path;
        }
    }
    map_free(&index);
    if (is_confirmed || path == NONE)
        return;
    cause->path = path;
    cause->function = trace_path(run->trace, path).function;
    cause->explained = fmin(largest / (double)parties.waited, 1);
}

void name_causes(struct mpi_run *run, const struct excesses *excesses,
                 const struct parties *parties)
{
    choose_functions(run, excesses);
    choose_paths(run, excesses);
    for (uint32_t i = 0; run->estimate != NULL && i < run->waits.causes.count; i++)
        if (run->waits.causes.items[i].is_cut && parties[i].is_major)
            check_with_totals(run, &run->waits.causes.items[i], parties[i]);
}
