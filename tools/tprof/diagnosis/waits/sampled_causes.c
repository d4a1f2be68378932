#include "tools/tprof/diagnosis/waits/sampled_causes.h"

#include "tools/tprof/diagnosis/waits/cut_causes.h"

#include <math.h>

/* An excess counts if it is this many times what chance would give. */
#define SIGNIFICANT 2.5
#define MOST 0.5

struct judge {
    const struct mpi_run *run;
    const struct sample_evidence *evidence;
    const struct parties *parties;
};

static struct verdict by_chosen_waits(struct sum_range excesses)
{
    const struct sampled_sum *best = excesses.items;

    if (best == NULL || best->seconds <= SIGNIFICANT * sqrt(best->squares))
        return (struct verdict){NONE, 0};
    return (struct verdict){best->path, best->seconds / fmax(best->seconds, excesses.seconds)};
}

static struct verdict by_whole_view(const struct sampled_sums *totals, struct parties parties,
                                    uint32_t recorded, double waited)
{
    struct sum_range late = sums_on(totals, parties.late, recorded);
    double largest = EXPLAINS * waited;
    double all = late.seconds - sums_on(totals, parties.waiter, recorded).seconds;
    uint32_t path = NONE;

    EACH (sum, late) {
        double excess = sum->seconds - seconds_at(totals, parties.waiter, sum->path);

        if (excess > largest) {
            largest = excess;
            path = sum->path;
        }
    }
    return (struct verdict){path, path != NONE ? largest / fmax(largest, all) : 0};
}

/* The chosen waits, few as their samples are, must not point elsewhere. */
static struct verdict by_size(struct sum_range late, struct sum_range excesses)
{
    if (late.count == 0 || late.items->seconds <= MOST * late.seconds ||
        (excesses.count > 0 && excesses.items->seconds > 0 &&
         excesses.items->path != late.items->path))
        return (struct verdict){NONE, 0};
    return (struct verdict){late.items->path, late.items->seconds / late.seconds};
}

static bool has_frames_below(const struct trace *trace, const struct cause *cause)
{
    return cause->function != NONE && !is_leaf_call(&trace->functions.items[cause->function]);
}

static void list_sampled_excesses(const void *context, uint32_t index, path_excesses *list)
{
    const struct judge *judge = context;
    const struct trace *trace = judge->run->trace;
    const struct cause *cause = &judge->run->waits.causes.items[index];
    const struct sampled_sums *work = &judge->evidence->work;
    struct parties parties = judge->parties[index];
    struct sum_range late = sums_on(work, parties.late, cause->path);

    if (!has_frames_below(trace, cause))
        return;
    EACH (sum, late)
        *ARRAY_ADD(*list) = (struct path_excess){
            sum->path, (sum->seconds - seconds_at(work, parties.waiter, sum->path)) *
                           (double)trace->ticks_per_second};
}

/* The whole view of a cut cause is left to check_cut_causes. */
static struct verdict first_verdict(const struct judge *judge, uint32_t index)
{
    const struct trace *trace = judge->run->trace;
    const struct cause *cause = &judge->run->waits.causes.items[index];
    struct parties parties = judge->parties[index];

    if (!has_frames_below(trace, cause))
        return (struct verdict){NONE, 0};

    struct verdict verdict =
        by_chosen_waits(sums_on(&judge->evidence->excesses, index, cause->path));

    return verdict.path != NONE || !parties.is_major || cause->is_cut
               ? verdict
               : by_whole_view(&judge->evidence->work, parties, cause->path,
                               trace_seconds(trace, (double)parties.waited));
}

void name_sampled_causes(struct mpi_run *run, const struct sample_evidence *evidence,
                         const struct parties *parties)
{
    const struct trace *trace = run->trace;
    struct judge judge = {run, evidence, parties};
    struct verdict *verdicts = xcalloc(run->waits.causes.count, sizeof *verdicts);

    for (uint32_t i = 0; i < run->waits.causes.count; i++)
        verdicts[i] = first_verdict(&judge, i);
    check_cut_causes(&run->waits, parties, list_sampled_excesses, &judge, verdicts);
    for (uint32_t i = 0; i < run->waits.causes.count; i++) {
        struct cause *cause = &run->waits.causes.items[i];
        struct verdict verdict = verdicts[i];

        if (verdict.path == NONE && parties[i].is_major && has_frames_below(trace, cause))
            verdict = by_size(sums_on(&evidence->work, parties[i].late, cause->path),
                              sums_on(&evidence->excesses, i, cause->path));
        if (verdict.path != NONE) {
            cause->path = verdict.path;
            cause->function = trace_path(trace, verdict.path).function;
            cause->explained *= verdict.share;
        }
    }
    free(verdicts);
}
