#include "tools/tprof/diagnosis/waits/sampled_causes.h"

#include "tools/tprof/topics/profile/sampled/placement.h"

#include <math.h>

/* An excess counts if it is this many times what chance would give. */
#define SIGNIFICANT 2.5
/* A difference in the whole view counts if it explains this much of one rank's waiting. */
#define EXPLAINS 0.2
#define MOST 0.5
/* The whole view says nothing about a cause with less than this share of all that its rank causes.
 */
#define MINOR 0.1

struct sampled_sum {
    uint32_t owner; /* a cause or a location */
    uint32_t recorded, path;
    double seconds, squares;
};

struct sampled_sums {
    struct map index;
    ARRAY(struct sampled_sum) all;
};

struct evidence {
    struct mpi_run *run;
    const struct weight_plan *plan;
    struct placer placer;
    struct sampled_sums excesses, totals; /* by cause, and by location */
    size_t *first_total;                  /* for each location */
};

struct thread_evidence {
    struct evidence *evidence;
    uint32_t location; /* in the owner of the samples */
    struct cause_weights weights;
};

static struct sampled_sum *sum_of(struct sampled_sums *sums, uint32_t owner, struct placement at)
{
    uint32_t index = map_number(&sums->index, map_key(owner, at.path));

    if (index == sums->all.count)
        *ARRAY_ADD(sums->all) = (struct sampled_sum){owner, at.recorded, .path = at.path};
    return &sums->all.items[index];
}

static void *begin(void *result, const struct cursor *at)
{
    struct evidence *evidence = result;
    const struct trace *owner = evidence->run->trace;

    if (at->location->rank >= owner->rank_count)
        return NULL;

    const struct process *process = &owner->processes.items[at->location->rank];
    uint32_t location = process->first + at->location->thread;

    if (location >= process->end)
        return NULL;
    return xmemdup(
        &(struct thread_evidence){evidence, location, weights_of(evidence->plan, location)},
        sizeof(struct thread_evidence));
}

static double seconds_of(const struct cursor *at, const struct event *event)
{
    return at->trace->samplers.items[event->sample.sampler].period * (double)event->sample.count;
}

static void weigh_sample(void *state, const struct cursor *at, const struct event *event)
{
    struct thread_evidence *thread = state;
    struct evidence *evidence = thread->evidence;
    double seconds = seconds_of(at, event);

    while (weights_change_by(&thread->weights, at->time))
        weights_advance(&thread->weights);
    EACH (open, thread->weights.open) {
        struct sampled_sum *sum = sum_of(
            &evidence->excesses, open->cause,
            place_context(&evidence->placer, event->sample.context, at->location->thread == 0));

        sum->seconds += copysign(seconds, open->weight);
        /* The length of a sleep is measured, and so is no matter of chance. */
        if (evidence->placer.stacks->ends[event->sample.context].state != SAMPLES_ASLEEP)
            sum->squares += seconds * seconds;
    }
}

static void total_sample(void *state, const struct cursor *at, const struct event *event)
{
    struct thread_evidence *thread = state;
    struct evidence *evidence = thread->evidence;

    if (at->is_summed || cursor_time_in_view(at, at->time, at->time + 1) > 0)
        sum_of(&evidence->totals, thread->location,
               place_context(&evidence->placer, event->sample.context, at->location->thread == 0))
            ->seconds += seconds_of(at, event);
}

static void end(void *result, void *state, const struct cursor *at)
{
    (void)result, (void)at;
    free(((struct thread_evidence *)state)->weights.open.items);
    free(state);
}

#define SEES_SAMPLES                                                                               \
    .events = EVENTS_SAMPLES, .sees_all = true, .in_order = true, .begin = begin, .merge = end
static const struct analysis weighing = {SEES_SAMPLES, .reads = READS_EVENTS,
                                         .event = weigh_sample};
static const struct analysis totalling = {SEES_SAMPLES, .event = total_sample};

static int by_owner(const void *left, const void *right)
{
    const struct sampled_sum *a = left, *b = right;

    return COMPARE(a->owner, b->owner) ?: compare_seconds(b->seconds, a->seconds);
}

static void index_totals(struct evidence *evidence)
{
    struct sampled_sums *totals = &evidence->totals;
    size_t locations = evidence->run->trace->locations.count;

    SORT(totals->all, by_owner);
    evidence->first_total = xcalloc(locations + 1, sizeof *evidence->first_total);
    for (uint32_t i = 0; i < totals->all.count; i++) {
        map_set(&totals->index, map_key(totals->all.items[i].owner, totals->all.items[i].path), i);
        evidence->first_total[totals->all.items[i].owner + 1]++;
    }
    for (size_t i = 0; i < locations; i++)
        evidence->first_total[i + 1] += evidence->first_total[i];
}

/* `waited` is the longest that one rank waits for this cause, in seconds. */
static uint32_t path_by_totals(const struct evidence *evidence, const struct wait_sample *wait,
                               uint32_t recorded, double waited)
{
    const struct sampled_sum *totals = evidence->totals.all.items, *hottest = NULL;
    double all = 0, largest = EXPLAINS * waited;
    uint32_t path = NONE;

    for (size_t i = evidence->first_total[wait->late]; i < evidence->first_total[wait->late + 1];
         i++) {
        if (totals[i].recorded != recorded)
            continue;

        uint32_t twin = map_get(&evidence->totals.index, map_key(wait->waiter, totals[i].path));
        double excess = totals[i].seconds - (twin != NONE ? totals[twin].seconds : 0);

        hottest = hottest ?: &totals[i];
        all += totals[i].seconds;
        if (excess > largest) {
            largest = excess;
            path = totals[i].path;
        }
    }
    return path == NONE && hottest != NULL && hottest->seconds > MOST * all ? hottest->path : path;
}

struct verdict {
    uint32_t path;
    double excess, waited;
    bool is_final;
};

static void judge(const struct evidence *evidence, struct verdict *verdicts)
{
    const struct mpi_run *run = evidence->run;
    const struct cause *causes = run->waits.causes.items;
    double *caused = xcalloc(run->trace->processes.count, sizeof *caused);

    EACH (cause, run->waits.causes)
        caused[cause->rank] += (double)cause->time;
    EACH (sum, evidence->excesses.all)
        if (sum->recorded == causes[sum->owner].path && sum->seconds > verdicts[sum->owner].excess)
            verdicts[sum->owner] =
                (struct verdict){sum->path, sum->seconds,
                                 .is_final = sum->seconds > SIGNIFICANT * sqrt(sum->squares)};
    EACH (row, run->waits.rows)
        verdicts[row->cause].waited =
            fmax(verdicts[row->cause].waited, trace_seconds(run->trace, (double)row->cause_time));
    EACH (wait, run->samples) {
        struct verdict *verdict = &verdicts[wait->cause];
        const struct cause *cause = &causes[wait->cause];

        if (verdict->is_final || (double)cause->time < MINOR * caused[cause->rank])
            continue;
        verdict->path = path_by_totals(evidence, wait, cause->path, verdict->waited);
        verdict->is_final = true;
    }
    free(caused);
}

void name_sampled_causes(struct mpi_run *run, const struct stacks *stacks,
                         const struct weight_plan *plan)
{
    struct evidence evidence = {run, plan, .placer = placer_new(run->trace, stacks)};
    struct verdict *verdicts = xcalloc(run->waits.causes.count, sizeof *verdicts);

    trace_want_into(stacks->trace, &weighing, &evidence);
    trace_want_into(stacks->trace, &totalling, &evidence);
    trace_read(stacks->trace);
    index_totals(&evidence);
    judge(&evidence, verdicts);
    EACH (cause, run->waits.causes) {
        const struct verdict *verdict = &verdicts[cause - run->waits.causes.items];

        if (verdict->is_final && verdict->path != NONE && cause->function != NONE &&
            !is_leaf_call(&run->trace->functions.items[cause->function])) {
            cause->path = verdict->path;
            cause->function = trace_path(run->trace, verdict->path).function;
        }
    }
    placer_free(&evidence.placer);
    map_free(&evidence.excesses.index);
    map_free(&evidence.totals.index);
    free(evidence.excesses.all.items);
    free(evidence.totals.all.items);
    free(evidence.first_total);
    free(verdicts);
}
