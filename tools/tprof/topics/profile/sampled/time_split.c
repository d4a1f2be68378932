#include "tools/tprof/topics/profile/sampled/time_split.h"

#include "common/base/sort.h"
#include "tools/tprof/reader/gaps.h"

#include <math.h>

#define NEGLIGIBLE_SHARE 0.01
#define SMALL_SHARE 0.1
/* A view may have few samples, so chance alone leaves more of it without any. */
#define SMALL_SHARE_OF_VIEW 0.5

/* TIME_PARTS if only samples can tell. */
static enum time_part part_of(const struct function *function)
{
    if (function->role == OTF2_REGION_ROLE_FILE_IO ||
        function->role == OTF2_REGION_ROLE_FILE_IO_METADATA)
        return PART_IO;
    if (function->paradigm == OTF2_PARADIGM_MPI)
        return PART_MPI;
    return function->paradigm == OTF2_PARADIGM_OPENMP && is_leaf_call(function) ? PART_OPENMP
                                                                                : TIME_PARTS;
}

/* Returns the processor time of all samples. */
static double add_samples(struct time_split *split, const struct trace *trace,
                          const struct thread_division *thread)
{
    const struct stacks *stacks = thread->stacks;
    double running = 0;

    for (size_t i = 0; i < hit_count(thread->samples); i++) {
        const struct hit *hit = hit_at(thread->samples, i);
        enum samples_state state = stacks->ends[hit->context].state;
        uint32_t call = hit_call(thread, hit);

        running += state <= SAMPLES_IN_KERNEL ? hit->seconds : 0;
        if (call == NONE || part_of(&trace->functions.items[call]) != TIME_PARTS)
            continue;

        double seconds = division_seconds(&thread->division, call, stacks, hit);
        bool is_in_runtime = stacks_routine(stacks, hit->node)->library == LIBRARY_OPENMP;

        split->parts[is_in_runtime ? PART_OPENMP : (enum time_part)state] += seconds;
        split->unsampled -= seconds;
    }
    return running;
}

static void forget_sampled_parts(struct time_split *split)
{
    for (int part = 0; part < PART_MPI; part++)
        split->parts[part] = NAN;
}

/* Up to `small_share`, the time that no sample stands for is taken to be like the rest. Beyond that
 * only the thread's processor time can tell, which is NAN if it is not known. */
static void add_unsampled(struct time_split *split, double small_share, double unsampled_cpu)
{
    double known = 0, rest = split->unsampled;

    for (int state = 0; state < SAMPLES_STATES; state++)
        known += split->parts[state];
    if (known > 0 && rest <= small_share * (known + rest)) {
        for (int state = 0; state < SAMPLES_STATES; state++)
            split->parts[state] *= (known + rest) / known;
        split->unsampled = 0;
    } else if (isnan(unsampled_cpu) && rest > NEGLIGIBLE_SHARE * split->life) {
        forget_sampled_parts(split);
    } else {
        double running = isnan(unsampled_cpu) ? rest : fmin(rest, fmax(0, unsampled_cpu));

        split->parts[PART_COMPUTE] += running;
        split->parts[PART_ASLEEP] += rest - running;
    }
}

static double cpu_seconds_of(const struct trace *trace, const struct location *location)
{
    const struct process *process = &trace->processes.items[location->process];
    double own = property_number(&location->properties, PROPERTY_CPU_SECONDS);

    if (view_limits_time(&trace->view))
        return NAN;
    return isnan(own) ? property_number(&process->properties, PROPERTY_CPU_SECONDS) : own;
}

static struct time_split split_thread(const struct trace *trace, const struct stacks *stacks,
                                      const struct thread_profile *profile)
{
    const struct location *location = &trace->locations.items[profile->location];
    const struct properties *process = &trace->processes.items[location->process].properties;
    struct time_split split = {0};

    for (size_t i = 0; i < profile->count; i++) {
        enum time_part part = part_of(&trace->functions.items[profile->rows[i].function]);
        double seconds = trace_seconds(trace, (double)profile->rows[i].exclusive);

        split.life += seconds;
        *(part != TIME_PARTS ? &split.parts[part] : &split.unsampled) += seconds;
    }
    /* Samples would take the unrecorded communication for computing. */
    if (why_mpi_unseen(trace, &trace->processes.items[location->process]) != NULL)
        split.parts[PART_MPI] = NAN;
    if (isnan(split.parts[PART_MPI]) || stacks == NULL ||
        property_text(process, PROPERTY_SAMPLE_RATE) == NULL ||
        property_text(process, PROPERTY_NOT_SAMPLED) != NULL) {
        forget_sampled_parts(&split);
        return split;
    }

    struct thread_division thread = divide_thread(trace, stacks, profile);
    double running = add_samples(&split, trace, &thread);
    double paused = fmax(0, property_number(process, PROPERTY_PAUSED_SECONDS));
    bool is_view = view_limits_time(&trace->view);

    /* Only the pauses of the whole life are known. */
    split.parts[PART_PAUSED] = is_view ? 0 : fmin(fmax(0, split.unsampled), paused);
    split.unsampled = fmax(0, split.unsampled - split.parts[PART_PAUSED]);
    add_unsampled(&split, is_view && paused == 0 ? SMALL_SHARE_OF_VIEW : SMALL_SHARE,
                  cpu_seconds_of(trace, location) - running);
    division_free(&thread.division);
    return split;
}

struct time_split time_split_of(struct trace *trace)
{
    const struct profile *profile = trace_result(trace, &profile_analysis);
    const struct stacks *stacks = stacks_with_calls(trace);
    struct time_split mean = {0};
    double ranks = 0;

    EACH (thread, profile->threads) {
        const struct location *location = &trace->locations.items[thread->location];

        if (location->thread > 0 || !is_selected_rank(&trace->processes.items[location->process]))
            continue;

        struct time_split own = split_thread(trace, stacks, thread);

        for (int part = 0; part < TIME_PARTS; part++)
            mean.parts[part] += own.parts[part];
        mean.life += own.life;
        mean.unsampled += own.unsampled;
        ranks++;
    }
    for (int part = 0; part < TIME_PARTS; part++)
        mean.parts[part] /= ranks;
    mean.life /= ranks;
    mean.unsampled /= ranks;
    return mean;
}
