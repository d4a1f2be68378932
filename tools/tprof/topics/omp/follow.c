#include "tools/tprof/topics/omp/follow.h"

#include <stdlib.h>
#include <string.h>

/* A parallel region or a wait. The reader's stack has all other calls. */
struct open_call {
    size_t depth;
    enum activity activity;
    uint32_t tally; /* or NONE */
    uint32_t function, team;
    uint32_t outer_region;
};

/* Score-P also records the routines that make, release and destroy locks. */
static enum activity activity_of_routine(const char *name)
{
    static const struct {
        const char *start;
        enum activity activity;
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

enum activity activity_of(const struct function *function)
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

uint32_t tallies_find(struct tallies *tallies, const struct tally_key *key)
{
    bool is_new;
    uint32_t index = intern(&tallies->keys, key, sizeof *key, &is_new);

    if (is_new)
        *ARRAY_ADD(tallies->values) = (struct tally){.shortest = UINT64_MAX};
    return index;
}

void tallies_free(struct tallies *tallies)
{
    intern_free(&tallies->keys);
    free(tallies->values.items);
}

struct follower *follower_new(const uint8_t *activities, uint32_t location)
{
    struct follower *follower = xcalloc(1, sizeof *follower);

    follower->activities = activities;
    follower->thread.location = location;
    follower->next_team = NONE;
    return follower;
}

void follower_free(struct follower *follower)
{
    tallies_free(&follower->tallies);
    free(follower->calls.items);
    free(follower);
}

static uint64_t in_view(const struct cursor *at, uint64_t begin, uint64_t end)
{
    return trace_time_in_view(at->trace, at->location->process, begin, end);
}

static struct open_call *call_at(struct follower *follower, size_t depth)
{
    size_t count = follower->calls.count;

    return count > 0 && follower->calls.items[count - 1].depth == depth
               ? &follower->calls.items[count - 1]
               : NULL;
}

static void add_wait(struct follower *follower, const struct open_call *call, uint64_t ticks)
{
    struct omp_thread *thread = &follower->thread;

    if (call->tally != NONE)
        follower->tallies.values.items[call->tally].time += ticks;
    *(call->activity == ACTIVITY_BARRIER     ? &thread->barrier_wait
      : call->activity == ACTIVITY_TASK_WAIT ? &thread->task_wait
      : call->activity == ACTIVITY_LOCK      ? &thread->lock_wait
                                             : &thread->signal_wait) += (double)ticks;
}

/* The time since the last event was spent in the call at `depth`. */
static void pass_time(struct follower *follower, const struct cursor *at, size_t depth)
{
    uint64_t ticks = follower->has_begun ? in_view(at, follower->since, at->time) : 0;
    const struct open_call *call = call_at(follower, depth);

    follower->since = at->time;
    follower->has_begun = true;
    if (follower->is_paused)
        return;
    if (call != NULL && call->activity != ACTIVITY_PARALLEL)
        add_wait(follower, call, ticks);
    if (follower->innermost_region > 0) {
        follower->thread.in_teams += (double)ticks;
        return;
    }
    follower->serial += (double)ticks;
    if (follower->mpi_depth == 0)
        follower->serial_outside_mpi += (double)ticks;
}

void follow_time(struct follower *follower, const struct cursor *at)
{
    pass_time(follower, at, at->depth);
}

static uint32_t find_tally(struct follower *follower, const struct cursor *at, uint32_t function,
                           const struct open_call *region, uint32_t site)
{
    struct tally_key key = {function, region != NULL ? region->function : NONE,
                            region != NULL ? region->team : NONE, site, at->location->process};

    return tallies_find(&follower->tallies, &key);
}

static void enter_region(struct follower *follower, const struct cursor *at, struct open_call *call)
{
    call->team = follower->next_team;
    call->outer_region = follower->innermost_region;
    if (follower->has_forked) {
        call->tally = find_tally(follower, at, call->function, call, NONE);
        follower->tallies.values.items[call->tally].forks++;
        follower->tallies.values.items[call->tally].nested_forks += call->outer_region > 0;
    }
    follower->has_forked = false;
    follower->next_team = NONE;
    follower->innermost_region = follower->calls.count;
}

void follow_enter(void *state, const struct cursor *at, const struct frame *frame)
{
    struct follower *follower = state;
    enum activity activity = follower->activities[frame->function];
    struct open_call *call;

    if (activity == ACTIVITY_WORK && follower->has_begun && !call_at(follower, at->depth - 1))
        return;
    pass_time(follower, at, at->depth - 1);
    follower->mpi_depth += activity == ACTIVITY_MPI;
    if (activity == ACTIVITY_WORK || activity == ACTIVITY_MPI)
        return;
    call = ARRAY_ADD(follower->calls);
    *call = (struct open_call){at->depth, activity, NONE, frame->function, NONE, 0};
    if (activity == ACTIVITY_PARALLEL)
        enter_region(follower, at, call);
    else if (activity == ACTIVITY_BARRIER && follower->innermost_region > 0)
        call->tally = find_tally(follower, at, frame->function,
                                 &follower->calls.items[follower->innermost_region - 1], NONE);
    else if (activity == ACTIVITY_LOCK || activity == ACTIVITY_SIGNAL)
        call->tally = find_tally(follower, at, frame->function, NULL, frame->site);
}

/* A region that calls itself has its time counted once. */
static bool is_within_itself(const struct follower *follower, const struct open_call *call)
{
    const struct open_call *calls = follower->calls.items;

    for (uint32_t outer = call->outer_region; outer > 0; outer = calls[outer - 1].outer_region)
        if (calls[outer - 1].function == call->function)
            return true;
    return false;
}

static void count_call(struct follower *follower, const struct cursor *at,
                       const struct frame *frame, const struct open_call *call)
{
    struct tally *tally = &follower->tallies.values.items[call->tally];
    uint64_t own = at->time - frame->enter - frame->children;

    if (call->activity == ACTIVITY_PARALLEL && !is_within_itself(follower, call))
        tally->time += in_view(at, frame->enter, at->time);
    if (in_view(at, frame->enter, frame->enter + 1) == 0)
        return;
    tally->calls += frame->calls;
    if (own < tally->shortest)
        tally->shortest = own;
    if (own > tally->longest)
        tally->longest = own;
}

void follow_leave(void *state, const struct cursor *at, const struct frame *frame)
{
    struct follower *follower = state;
    enum activity activity = follower->activities[frame->function];
    const struct open_call *call = call_at(follower, at->depth);

    if (activity == ACTIVITY_WORK && !call_at(follower, at->depth - 1))
        return;
    pass_time(follower, at, at->depth);
    follower->mpi_depth -= activity == ACTIVITY_MPI;
    if (call == NULL)
        return;
    if (call->tally != NONE)
        count_call(follower, at, frame, call);
    if (activity == ACTIVITY_PARALLEL)
        follower->innermost_region = call->outer_region;
    follower->calls.count--;
}

void follow_event(void *state, const struct cursor *at, const struct event *event)
{
    struct follower *follower = state;

    switch (event->kind) {
    case EVENT_FORK:
    case EVENT_JOIN:
        follower->has_forked = event->kind == EVENT_FORK;
        break;
    case EVENT_TEAM_BEGIN:
        follower->next_team = event->thread.comm;
        break;
    case EVENT_PROGRAM_BEGIN:
        follow_time(follower, at);
        break;
    case EVENT_PAUSE:
    case EVENT_RESUME:
        follow_time(follower, at);
        follower->is_paused = event->kind == EVENT_PAUSE;
        follower->has_paused = true;
        break;
    default:
        break;
    }
}
