#include "tools/tprof/diagnosis/hang/own_code.h"

#include "common/base/bounds.h"
#include "common/base/sort.h"
#include "tools/tprof/diagnosis/hang/standings.h"
#include "tools/tprof/topics/profile/sampled/stacks.h"

#include <math.h>
#include <string.h>

/* What is open when a run is cut off gets its end then, so a thread is judged this much earlier. */
#define SECONDS_BEFORE_END 0.25

static void *create_io(const struct trace *trace)
{
    return xcalloc(trace->processes.count, sizeof(double));
}

static void *begin_io(void *result, const struct cursor *at)
{
    (void)result;
    (void)at;
    return xcalloc(1, sizeof(uint64_t));
}

static void see_io(void *local, const struct cursor *at, const struct event *event)
{
    if (event->kind == EVENT_IO_COMPLETE && event->io.bytes != 0 && event->io.bytes != UINT64_MAX)
        *(uint64_t *)local = at->time;
}

static void merge_io(void *result, void *local, const struct cursor *at)
{
    double *last = (double *)result + at->location->process;

    *last = fmax(*last, trace_seconds(at->trace, (double)*(uint64_t *)local));
    free(local);
}

const struct analysis last_io_analysis = {.reads = READS_EVENTS,
                                          .events = EVENTS_IO,
                                          .sees_all = true,
                                          .create = create_io,
                                          .begin = begin_io,
                                          .event = see_io,
                                          .merge = merge_io,
                                          .destroy = free};

struct thread_life {
    uint64_t until, first;
    uint64_t init_begin, init_end;
    uint32_t teams; /* that it is in */
    bool has_forked, is_worker, is_at_barrier, has_ended;
};

static void *create_idle(const struct trace *trace)
{
    struct idle_threads idle = {.flags = xcalloc(trace->locations.count, sizeof(bool))};

    return xmemdup(&idle, sizeof idle);
}

static void *begin_life(void *result, const struct cursor *at)
{
    const struct trace *trace = at->trace;
    const struct process *process = &trace->processes.items[at->location->process];
    double seen = standing_seen(&trace->locations.items[process->first]);
    struct thread_life life = {trace_ticks(trace, seen - SECONDS_BEFORE_END), .first = UINT64_MAX};

    (void)result;
    return xmemdup(&life, sizeof life);
}

static bool is_barrier(const struct cursor *at, const struct frame *frame)
{
    const struct function *function = &at->trace->functions.items[frame->function];

    return function->paradigm == OTF2_PARADIGM_OPENMP &&
           (function->role == OTF2_REGION_ROLE_BARRIER ||
            function->role == OTF2_REGION_ROLE_IMPLICIT_BARRIER);
}

static void enter_in_life(void *local, const struct cursor *at, const struct frame *frame)
{
    struct thread_life *life = local;

    life->first = least_of(life->first, at->time);
    if (at->time < life->until)
        life->is_at_barrier = is_barrier(at, frame);
}

static void leave_in_life(void *local, const struct cursor *at, const struct frame *frame)
{
    struct thread_life *life = local;
    const struct function *function = &at->trace->functions.items[frame->function];

    if (life->init_end == 0 && function->paradigm == OTF2_PARADIGM_MPI &&
        strcmp(function->name, "MPI_Init_thread") == 0) {
        life->init_begin = frame->enter;
        life->init_end = at->time;
    }
    if (at->time < life->until)
        life->is_at_barrier = at->depth > 1 && is_barrier(at, frame - 1);
}

static void see_in_life(void *local, const struct cursor *at, const struct event *event)
{
    struct thread_life *life = local;

    life->first = least_of(life->first, at->time);
    if (at->time >= life->until)
        return;
    life->has_forked |= event->kind == EVENT_FORK;
    life->is_worker |= event->kind == EVENT_TEAM_BEGIN && !life->has_forked;
    life->teams += event->kind == EVENT_TEAM_BEGIN;
    life->teams -= event->kind == EVENT_TEAM_END && life->teams > 0;
    life->has_ended |= event->kind == EVENT_THREAD_END;
}

static void merge_life(void *result, void *local, const struct cursor *at)
{
    struct idle_threads *idle = result;
    struct thread_life *life = local;

    if (at->location->thread == 0) {
        idle->init_begin = life->init_begin;
        idle->init_end = life->init_end;
    } else {
        idle->flags[at->index] = life->has_ended ||
                                 (life->is_worker && (life->teams == 0 || life->is_at_barrier)) ||
                                 (life->first >= idle->init_begin && life->first < idle->init_end);
    }
    free(life);
}

static void destroy_idle(void *result)
{
    free(((struct idle_threads *)result)->flags);
    free(result);
}

const struct analysis idle_threads_analysis = {.reads = READS_EVENTS,
                                               .events = EVENTS_THREADS,
                                               .sees_all = true,
                                               .create = create_idle,
                                               .begin = begin_life,
                                               .enter = enter_in_life,
                                               .leave = leave_in_life,
                                               .event = see_in_life,
                                               .merge = merge_life,
                                               .destroy = destroy_idle};

struct last_samples {
    const struct trace *owner; /* of the samples */
    const struct stacks *stacks;
    uint32_t *functions;
};

struct thread_counts {
    const struct stacks *stacks;
    uint32_t location; /* of the owner */
    uint64_t since;
    struct map counts; /* by function */
    uint32_t most;     /* the function with the highest */
};

/* A thread that has made no MPI call counts from its main thread's last. */
static void *begin_samples(void *result, const struct cursor *at)
{
    const struct last_samples *last = result;
    const struct trace *owner = last->owner;

    if (at->location->rank >= owner->rank_count)
        return NULL;

    const struct process *process = &owner->processes.items[at->location->rank];
    const struct location *locations = owner->locations.items;

    for (uint32_t i = process->first; i < process->end; i++) {
        if (locations[i].id != at->location->id)
            continue;

        double since = standing_since(&locations[i]) ?: standing_since(&locations[process->first]);
        struct thread_counts counts = {last->stacks, i, trace_ticks(owner, since), .most = NONE};

        return xmemdup(&counts, sizeof counts);
    }
    return NULL;
}

static uint32_t own_function(const struct stacks *stacks, uint32_t leaf)
{
    EACH_FRAME (frame, stacks, leaf, false) {
        const struct routine *routine = stacks_routine(stacks, frame);

        if (routine->library == LIBRARY_NONE && !routine->is_tracer && !routine->is_artificial)
            return routine->function;
    }
    return NONE;
}

static void see_sample(void *local, const struct cursor *at, const struct event *event)
{
    struct thread_counts *thread = local;
    uint32_t function =
        at->time > thread->since
            ? own_function(thread->stacks, thread->stacks->ends[event->sample.context].node)
            : NONE;

    if (function == NONE)
        return;

    uint32_t count = map_get(&thread->counts, function);

    count = count != MAP_ABSENT ? count + 1 : 1;
    map_set(&thread->counts, function, count);
    if (thread->most == NONE || count >= map_get(&thread->counts, thread->most))
        thread->most = function;
}

static void merge_samples(void *result, void *local, const struct cursor *at)
{
    struct thread_counts *thread = local;

    (void)at;
    ((struct last_samples *)result)->functions[thread->location] = thread->most;
    map_free(&thread->counts);
    free(thread);
}

static void *create_samples(const struct trace *trace)
{
    (void)trace;
    return xcalloc(1, sizeof(struct last_samples));
}

static void destroy_samples(void *result)
{
    free(((struct last_samples *)result)->functions);
    free(result);
}

const uint32_t *last_sampled_functions(struct trace *trace)
{
    static const struct analysis ANALYSIS = {.reads = READS_EVENTS,
                                             .events = EVENTS_SAMPLES,
                                             .sees_all = true,
                                             .create = create_samples,
                                             .begin = begin_samples,
                                             .event = see_sample,
                                             .merge = merge_samples,
                                             .destroy = destroy_samples};
    const struct stacks *stacks = stacks_with_calls(trace);

    if (stacks == NULL)
        return NULL;

    struct last_samples *last = trace_want(stacks->trace, &ANALYSIS);
    size_t count = trace->locations.count;

    if (last->functions == NULL) {
        *last = (struct last_samples){trace, stacks, xcalloc(count, sizeof(uint32_t))};
        memset(last->functions, 0xff, count * sizeof(uint32_t));
        trace_read(stacks->trace);
    }
    return last->functions;
}
