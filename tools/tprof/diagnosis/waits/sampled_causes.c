#include "tools/tprof/diagnosis/waits/sampled_causes.h"

#include <math.h>

/* An excess counts if it is this many times what chance would give. */
#define SIGNIFICANT 2.5
#define MOST 0.5

struct verdict {
    uint32_t path; /* or NONE */
    double share;  /* of the recorded path's excess */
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

static bool is_confirmed(const struct sampled_sums *totals, struct parties parties, uint32_t path,
                         double waited)
{
    return seconds_at(totals, parties.late, path) - seconds_at(totals, parties.waiter, path) >
           EXPLAINS * waited;
}

static struct verdict judge(const struct mpi_run *run, const struct sample_evidence *evidence,
                            uint32_t index, struct parties parties)
{
    const struct cause *cause = &run->waits.causes.items[index];
    struct sum_range excesses = sums_on(&evidence->excesses, index, cause->path);
    struct verdict chosen = by_chosen_waits(excesses);
    double waited = trace_seconds(run->trace, (double)parties.waited);

    if (!parties.is_major ||
        (chosen.path != NONE &&
         (!cause->is_cut || is_confirmed(&evidence->work, parties, chosen.path, waited))))
        return chosen;

    struct verdict whole = by_whole_view(&evidence->work, parties, cause->path, waited);

    if (whole.path != NONE)
        return whole;
    return chosen.path != NONE
               ? chosen
               : by_size(sums_on(&evidence->work, parties.late, cause->path), excesses);
}

void name_sampled_causes(struct mpi_run *run, const struct sample_evidence *evidence,
                         const struct parties *parties)
{
    const struct trace *trace = run->trace;

    for (uint32_t i = 0; i < run->waits.causes.count; i++) {
        struct cause *cause = &run->waits.causes.items[i];

        if (cause->function == NONE || is_leaf_call(&trace->functions.items[cause->function]))
            continue;

        struct verdict verdict = judge(run, evidence, i, parties[i]);

        if (verdict.path != NONE) {
            cause->path = verdict.path;
            cause->function = trace_path(trace, verdict.path).function;
            cause->explained *= verdict.share;
        }
    }
}
