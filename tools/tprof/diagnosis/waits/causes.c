#include "tools/tprof/diagnosis/waits/causes.h"

#include "tools/tprof/diagnosis/waits/cut_causes.h"
#include "tools/tprof/diagnosis/waits/estimate.h"

#include <math.h>

/* A function of the program is blamed before an MPI call if it explains this much of the wait. */
#define OWN_FAULT 0.3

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
        bool is_own = function != NONE && run->roles[function].flags == 0;
        double score = is_own ? share : fmin(share, OWN_FAULT + share * 1e-6);

        if (function != NONE && score > best[index]) {
            best[index] = score;
            waits->causes.items[index].function = function;
            waits->causes.items[index].explained = fmin(share, 1);
        }
    }
    excesses_free(&functions);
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

struct totals_context {
    const struct mpi_run *run;
    const struct parties *parties;
};

/* A cause that is an MPI call stays, since the waiting thread's totals there include this wait. */
static void list_total_excesses(const void *argument, uint32_t index, path_excesses *list)
{
    const struct totals_context *context = argument;
    const struct mpi_run *run = context->run;
    const struct thread_totals *waiter = &run->estimate->threads[context->parties[index].waiter];
    uint32_t function = run->waits.causes.items[index].function;
    struct map places = {0};

    if (function != NONE && run->roles[function].flags != 0)
        return;
    EACH (total, waiter->paths)
        map_set(&places, total->path, total - waiter->paths.items);
    EACH (total, run->estimate->threads[context->parties[index].late].paths) {
        uint32_t place = map_get(&places, total->path);

        if (total->path != NONE && !total->kind.in_mpi)
            *ARRAY_ADD(*list) = (struct path_excess){
                total->path, total->own - (place != NONE ? waiter->paths.items[place].own : 0)};
    }
    map_free(&places);
}

static void check_with_totals(struct mpi_run *run, const struct parties *parties)
{
    struct cause *causes = run->waits.causes.items;
    struct verdict *verdicts = xcalloc(run->waits.causes.count, sizeof *verdicts);

    EACH (cause, run->waits.causes)
        verdicts[cause - causes] = (struct verdict){cause->path, cause->explained};
    check_cut_causes(&run->waits, parties, list_total_excesses,
                     &(struct totals_context){run, parties}, verdicts);
    EACH (cause, run->waits.causes) {
        struct verdict verdict = verdicts[cause - causes];

        if (verdict.path == cause->path)
            continue;
        cause->path = verdict.path;
        cause->function = trace_path(run->trace, verdict.path).function;
        cause->explained = verdict.share;
    }
    free(verdicts);
}

void name_causes(struct mpi_run *run, const struct excesses *excesses,
                 const struct parties *parties)
{
    choose_functions(run, excesses);
    choose_paths(run, excesses);
    if (run->estimate != NULL)
        check_with_totals(run, parties);
}
