#include "tools/tprof/topics/omp/thread_waits.h"

#include <stdlib.h>
#include <string.h>

/* A parallel region or a wait. The reader's stack has all other calls. */
struct open_call {
    size_t depth;
    enum thread_activity activity;
    uint32_t totals; /* its index in the table of constructs, or NONE */
    uint32_t function, team;
    uint32_t outer_region;
};

/* Score-P also records the routines that make, release and destroy locks. */
static enum thread_activity activity_of_routine(const char *name)
{
    static const struct {
        const char *start;
        enum thread_activity activity;
    } routines[] = {
        {"omp lock", ACTIVITY_LOCK},
        {"omp_set_lock", ACTIVITY_LOCK},
        {"omp_set_nest_lock", ACTIVITY_LOCK},
        {"pthread_mutex_lock", ACTIVITY_LOCK},
        {"pthread_mutex_timedlock", ACTIVITY_LOCK},
        {"pthread_mutex_clocklock", ACTIVITY_LOCK},
        {"pthread_rwlock_rdlock", ACTIVITY_LOCK},
        {"pthread_rwlock_wrlock", ACTIVITY_LOCK},
        {"pthread_cond_wait", ACTIVITY_SIGNAL},
        {"pthread_cond_timedwait", ACTIVITY_SIGNAL},
        {"pthread_cond_clockwait", ACTIVITY_SIGNAL},
        {"pthread_barrier_wait", ACTIVITY_SIGNAL},
    };

    for (size_t i = 0; i < COUNT_OF(routines); i++)
        if (strncmp(name, routines[i].start, strlen(routines[i].start)) == 0)
            return routines[i].activity;
    return ACTIVITY_WORK;
}

enum thread_activity activity_of(const struct function *function)
{
    if (function->paradigm == OTF2_PARADIGM_MPI)
        return ACTIVITY_MPI;
    if (function->paradigm == OTF2_PARADIGM_PTHREAD)
        return activity_of_routine(function->name);
    if (function->paradigm != OTF2_PARADIGM_OPENMP)
        return ACTIVITY_WORK;
    switch (function->role) {
    case OTF2_REGION_ROLE_PARALLEL:
        return ACTIVITY_PARALLEL;
    case OTF2_REGION_ROLE_BARRIER:
    case OTF2_REGION_ROLE_IMPLICIT_BARRIER:
        return ACTIVITY_BARRIER;
    case OTF2_REGION_ROLE_TASK_WAIT:
        return ACTIVITY_TASK_WAIT;
    case OTF2_REGION_ROLE_CRITICAL:
    case OTF2_REGION_ROLE_ORDERED:
    case OTF2_REGION_ROLE_ATOMIC:
        return ACTIVITY_LOCK;
    default:
        return activity_of_routine(function->name);
    }
}

uint32_t construct_table_find(struct construct_table *constructs, const struct construct_key *key)
{
    bool is_new;
    uint32_t index = intern(&constructs->keys, key, sizeof *key, &is_new);

    if (is_new)
        *ARRAY_ADD(constructs->values) = (struct construct_totals){.shortest = UINT64_MAX};
    return index;
}

void construct_table_free(struct construct_table *constructs)
{
    intern_free(&constructs->keys);
    free(constructs->values.items);
}

struct thread_waits *thread_waits_new(const uint8_t *activities, uint32_t location)
{
    struct thread_waits *waits = xcalloc(1, sizeof *waits);

    waits->activities = activities;
    waits->thread.location = location;
    waits->next_team = NONE;
    return waits;
}

void thread_waits_free(struct thread_waits *waits)
{
    construct_table_free(&waits->constructs);
    free(waits->calls.items);
    free(waits);
}

static uint64_t in_view(const struct cursor *at, uint64_t begin, uint64_t end)
{
    return cursor_time_in_view(at, begin, end);
}

static struct open_call *call_at(struct thread_waits *waits, size_t depth)
{
    size_t count = waits->calls.count;

    return count > 0 && waits->calls.items[count - 1].depth == depth
               ? &waits->calls.items[count - 1]
               : NULL;
}

static void add_wait(struct thread_waits *waits, const struct open_call *call, uint64_t ticks)
{
    struct omp_thread *thread = &waits->thread;

    if (call->totals != NONE)
        waits->constructs.values.items[call->totals].time += ticks;
    *(call->activity == ACTIVITY_BARRIER     ? &thread->barrier_wait
      : call->activity == ACTIVITY_TASK_WAIT ? &thread->task_wait
      : call->activity == ACTIVITY_LOCK      ? &thread->lock_wait
                                             : &thread->signal_wait) += (double)ticks;
}

/* The time since the last event was spent in the call at `depth`. */
static void pass_time(struct thread_waits *waits, const struct cursor *at, size_t depth)
{
    uint64_t ticks = waits->has_begun ? in_view(at, waits->since, at->time) : 0;
    const struct open_call *call = call_at(waits, depth);

    waits->since = at->time;
    waits->has_begun = true;
    if (waits->is_paused)
        return;
    if (call != NULL && call->activity != ACTIVITY_PARALLEL)
        add_wait(waits, call, ticks);
    if (waits->innermost_region > 0) {
        waits->thread.in_teams += (double)ticks;
        return;
    }
    waits->serial += (double)ticks;
    if (waits->mpi_depth == 0)
        waits->serial_outside_mpi += (double)ticks;
}

void thread_waits_advance(struct thread_waits *waits, const struct cursor *at)
{
    pass_time(waits, at, at->depth);
}

static uint32_t find_construct(struct thread_waits *waits, const struct cursor *at,
                               uint32_t function, const struct open_call *region, uint32_t site)
{
    struct construct_key key = {function, region != NULL ? region->function : NONE,
                                region != NULL ? region->team : NONE, site, at->location->process};

    return construct_table_find(&waits->constructs, &key);
}

static void enter_region(struct thread_waits *waits, const struct cursor *at,
                         struct open_call *call)
{
    uint64_t forks = cursor_top(at)->calls;

    call->team = waits->next_team;
    call->outer_region = waits->innermost_region;
    if (waits->has_forked) {
        call->totals = find_construct(waits, at, call->function, call, NONE);
        waits->constructs.values.items[call->totals].forks += forks;
        waits->constructs.values.items[call->totals].nested_forks +=
            call->outer_region > 0 ? forks : 0;
    }
    waits->has_forked = false;
    waits->next_team = NONE;
    waits->innermost_region = waits->calls.count;
}

void thread_waits_enter(void *state, const struct cursor *at, const struct frame *frame)
{
    struct thread_waits *waits = state;
    enum thread_activity activity = waits->activities[frame->function];
    struct open_call *call;

    if (activity == ACTIVITY_WORK && waits->has_begun && !call_at(waits, at->depth - 1))
        return;
    pass_time(waits, at, at->depth - 1);
    waits->mpi_depth += activity == ACTIVITY_MPI;
    if (activity == ACTIVITY_WORK || activity == ACTIVITY_MPI)
        return;
    call = ARRAY_ADD(waits->calls);
    *call = (struct open_call){at->depth, activity, NONE, frame->function, NONE, 0};
    if (activity == ACTIVITY_PARALLEL)
        enter_region(waits, at, call);
    else if (activity == ACTIVITY_BARRIER && waits->innermost_region > 0)
        call->totals = find_construct(waits, at, frame->function,
                                      &waits->calls.items[waits->innermost_region - 1], NONE);
    else if (activity == ACTIVITY_LOCK || activity == ACTIVITY_SIGNAL)
        call->totals = find_construct(waits, at, frame->function, NULL, frame->site);
    if (activity == ACTIVITY_LOCK && waits->innermost_region > 0)
        waits->constructs.values.items[call->totals].around =
            1 + waits->calls.items[waits->innermost_region - 1].function;
}

/* A region that calls itself has its time counted once. */
static bool is_within_itself(const struct thread_waits *waits, const struct open_call *call)
{
    const struct open_call *calls = waits->calls.items;

    for (uint32_t outer = call->outer_region; outer > 0; outer = calls[outer - 1].outer_region)
        if (calls[outer - 1].function == call->function)
            return true;
    return false;
}

static void count_call(struct thread_waits *waits, const struct cursor *at,
                       const struct frame *frame, const struct open_call *call)
{
    struct construct_totals *totals = &waits->constructs.values.items[call->totals];
    uint64_t own = at->time - frame->enter - frame->children;
    uint64_t shortest = frame->sums != NULL ? frame->sums->shortest : own;
    uint64_t longest = frame->sums != NULL ? frame->sums->longest : own;

    if (call->activity == ACTIVITY_PARALLEL && !is_within_itself(waits, call))
        totals->time += in_view(at, frame->enter, at->time);
    if (in_view(at, frame->enter, frame->enter + 1) == 0)
        return;
    totals->calls += frame->calls;
    if (shortest < totals->shortest)
        totals->shortest = shortest;
    if (longest > totals->longest)
        totals->longest = longest;
}

void thread_waits_leave(void *state, const struct cursor *at, const struct frame *frame)
{
    struct thread_waits *waits = state;
    enum thread_activity activity = waits->activities[frame->function];
    const struct open_call *call = call_at(waits, at->depth);

    if (activity == ACTIVITY_WORK && !call_at(waits, at->depth - 1))
        return;
    pass_time(waits, at, at->depth);
    waits->mpi_depth -= activity == ACTIVITY_MPI;
    if (call == NULL)
        return;
    if (call->totals != NONE)
        count_call(waits, at, frame, call);
    if (activity == ACTIVITY_PARALLEL)
        waits->innermost_region = call->outer_region;
    waits->calls.count--;
}

void thread_waits_event(void *state, const struct cursor *at, const struct event *event)
{
    struct thread_waits *waits = state;

    switch (event->kind) {
    case EVENT_FORK:
    case EVENT_JOIN:
        waits->has_forked = event->kind == EVENT_FORK;
        break;
    case EVENT_TEAM_BEGIN:
        waits->next_team = event->thread.comm;
        break;
    case EVENT_PROGRAM_BEGIN:
        thread_waits_advance(waits, at);
        break;
    case EVENT_PAUSE:
    case EVENT_RESUME:
        thread_waits_advance(waits, at);
        waits->is_paused = event->kind == EVENT_PAUSE;
        waits->has_paused = true;
        break;
    default:
        break;
    }
}
