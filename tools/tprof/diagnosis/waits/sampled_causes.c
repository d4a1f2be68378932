#include "tools/tprof/diagnosis/waits/sampled_causes.h"

#include "common/base/bounds.h"

#include <math.h>

/* An excess counts if it is this many times what chance would give. */
#define SIGNIFICANT 2.5
/* A difference in the whole view counts if it explains this much of one rank's waiting. */
#define EXPLAINS 0.2
#define MOST 0.5
/* The whole view says nothing about a cause with less than this share of all that its rank causes.
 */
#define MINOR 0.1

/* The two threads of a cause, or NONE, and the longest that one rank waits for it. */
struct parties {
    uint32_t late, waiter;
    uint64_t waited;
};

struct verdict {
    uint32_t path; /* or NONE */
    double share;  /* of the recorded path's excess */
};

/* Returns the longest waits of a cause's kind and place on another rank, or NULL. `longest` has the
 * longest row there, and `second` the longest of another rank than that. */
static const struct wait_row *waiting_row(const struct waits *waits, const struct cause *cause,
                                          const struct map *longest, const struct map *second)
{
    uint32_t row = map_get(longest, map_key(cause->kind, cause->place));

    if (row != NONE && waits->rows.items[row].rank == cause->rank)
        row = map_get(second, map_key(cause->kind, cause->place));
    return row != NONE ? &waits->rows.items[row] : NULL;
}

/* A cause that no window saw has no chosen waits, and is taken to be between main threads. */
static struct parties *find_parties(const struct mpi_run *run)
{
    const struct waits *waits = &run->waits;
    const struct process *processes = run->trace->processes.items;
    struct parties *parties = xcalloc(waits->causes.count, sizeof *parties);
    struct map longest = {0}, second = {0};

    for (uint32_t i = waits->rows.count; i-- > 0;) {
        uint64_t key = map_key(waits->rows.items[i].kind, waits->rows.items[i].place);

        if (map_get(&longest, key) != NONE)
            map_set(&second, key, map_get(&longest, key));
        map_set(&longest, key, i);
    }
    EACH (cause, waits->causes) {
        const struct wait_row *row = waiting_row(waits, cause, &longest, &second);

        parties[cause - waits->causes.items] =
            (struct parties){processes[cause->rank].first, row ? processes[row->rank].first : NONE,
                             row ? least_of(row->time, cause->time) : 0};
    }
    map_free(&longest);
    map_free(&second);
    EACH (wait, run->samples) {
        parties[wait->cause].late = wait->late;
        parties[wait->cause].waiter = wait->waiter;
    }
    return parties;
}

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

void name_sampled_causes(struct mpi_run *run, const struct sample_evidence *evidence)
{
    const struct trace *trace = run->trace;
    struct parties *parties = find_parties(run);
    double *caused = xcalloc(trace->processes.count, sizeof *caused);

    EACH (cause, run->waits.causes)
        caused[cause->rank] += (double)cause->time;
    for (uint32_t i = 0; i < run->waits.causes.count; i++) {
        struct cause *cause = &run->waits.causes.items[i];

        if (cause->function == NONE || is_leaf_call(&trace->functions.items[cause->function]))
            continue;

        struct sum_range excesses = sums_on(&evidence->excesses, i, cause->path);
        struct verdict verdict = by_chosen_waits(excesses);
        bool is_major =
            parties[i].waiter != NONE && (double)cause->time >= MINOR * caused[cause->rank];

        if (verdict.path == NONE && is_major)
            verdict = by_whole_view(&evidence->totals, parties[i], cause->path,
                                    trace_seconds(trace, (double)parties[i].waited));
        if (verdict.path == NONE && is_major)
            verdict = by_size(sums_on(&evidence->totals, parties[i].late, cause->path), excesses);
        if (verdict.path != NONE) {
            cause->path = verdict.path;
            cause->function = trace_path(trace, verdict.path).function;
            cause->explained *= verdict.share;
        }
    }
    free(caused);
    free(parties);
}
