#include "tools/tprof/diagnosis/waits/cause_weights.h"

static int by_location_and_time(const void *left, const void *right)
{
    const struct weight_change *a = left, *b = right;

    return COMPARE(a->location, b->location) ?: COMPARE(a->time, b->time) ?:
           COMPARE(b->opens, a->opens);
}

static void add_changes(struct weight_plan *plan, uint32_t location,
                        const struct wait_sample *sample, uint64_t end, double weight)
{
    if (sample->since >= end)
        return;
    *ARRAY_ADD(plan->changes) =
        (struct weight_change){location, sample->cause, sample->since, weight, 1};
    *ARRAY_ADD(plan->changes) = (struct weight_change){location, sample->cause, end, -weight, -1};
}

struct weight_plan plan_weights(const struct mpi_run *run)
{
    struct weight_plan plan = {0};
    size_t locations = run->trace->locations.count;

    ARRAY_RESERVE(plan.changes, 1);
    EACH (sample, run->samples) {
        add_changes(&plan, sample->late, sample, sample->late_arrives, sample->weight);
        add_changes(&plan, sample->waiter, sample, sample->waiter_arrives, -sample->weight);
    }
    SORT(plan.changes, by_location_and_time);
    plan.first_change = xcalloc(locations + 1, sizeof *plan.first_change);
    EACH (change, plan.changes)
        plan.first_change[change->location + 1]++;
    for (size_t i = 0; i < locations; i++)
        plan.first_change[i + 1] += plan.first_change[i];
    return plan;
}

void weight_plan_free(struct weight_plan *plan)
{
    free(plan->first_change);
    free(plan->changes.items);
}

struct cause_weights weights_of(const struct weight_plan *plan, uint32_t location)
{
    return (struct cause_weights){plan->changes.items + plan->first_change[location],
                                  .end = plan->changes.items + plan->first_change[location + 1]};
}

void weights_advance(struct cause_weights *weights)
{
    const struct weight_change *change = weights->next++;
    struct open_cause *found = NULL;

    EACH (open, weights->open)
        if (open->cause == change->cause)
            found = open;
    if (found == NULL)
        *(found = ARRAY_ADD(weights->open)) = (struct open_cause){.cause = change->cause};
    found->weight += change->weight;
    found->count += change->opens;
    if (found->count == 0)
        *found = weights->open.items[--weights->open.count];
}
