/* Writing the events of teams, tasks, locks and POSIX threads. */
#include "tools/convert/families/threads/events.h"
#include "tools/convert/families/threads/teams.h"

#include <stdlib.h>
#include <string.h>

/* A thread that seems to hold more has lost its releases: the older half is forgotten. */
#define MAX_HELD_LOCKS 1024

struct held_lock {
    uint64_t address;
    uint32_t id, order;
};

struct threads_converter {
    struct conversion *conversion;
    struct teams teams;
    struct intern joined;         /* the numbers of the POSIX threads that someone waits for */
    struct intern locks;          /* their addresses */
    OTF2_CommRef posix_comm;      /* made on first use */
    ARRAY(struct held_lock) held; /* by the thread in hand */
};

/* What the scopes hold. A task also holds the one that it interrupted. */
enum {
    TEAM_MEMBERSHIP,
    TEAM_INSTANCE,
    TEAM_INDEX
};
enum {
    TASK_COMM,
    TASK_ID,
    TASK_BELOW
};
enum {
    THREAD_COMM,
    THREAD_NUMBER
};

static uint64_t task_id(uint32_t creator, uint32_t generation)
{
    return (uint64_t)creator << 32 | generation;
}

static void close_fork(struct timeline *timeline, const struct open_scope *scope)
{
    (void)scope;
    OTF2_EvtWriter_ThreadJoin(timeline->writer, NULL, timeline->time, OTF2_PARADIGM_OPENMP);
}

static struct membership *membership_of(const struct open_scope *team)
{
    return (struct membership *)(uintptr_t)team->data[TEAM_MEMBERSHIP];
}

static void close_team(struct timeline *timeline, const struct open_scope *team)
{
    if (membership_of(team) != NULL)
        OTF2_EvtWriter_ThreadTeamEnd(timeline->writer, NULL, timeline->time,
                                     membership_of(team)->comm);
}

static void write_switch(struct timeline *timeline, OTF2_CommRef comm, uint64_t task)
{
    OTF2_EvtWriter_ThreadTaskSwitch(timeline->writer, NULL, timeline->time, comm, task >> 32,
                                    (uint32_t)task);
}

/* A task that is cut off stays suspended. */
static void close_task(struct timeline *timeline, const struct open_scope *task)
{
    write_switch(timeline, task->data[TASK_COMM], task->data[TASK_BELOW]);
}

static void close_thread(struct timeline *timeline, const struct open_scope *thread)
{
    OTF2_EvtWriter_ThreadEnd(timeline->writer, NULL, timeline->time, thread->data[THREAD_COMM],
                             thread->data[THREAD_NUMBER]);
}

/* Closes what is inside the innermost scope of that kind, and takes that scope off the timeline. */
static bool take_scope(struct timeline *timeline, scope_closer *kind, struct open_scope *taken)
{
    const struct open_scope *scope = timeline_find(timeline, kind);

    if (scope == NULL)
        return false;
    *taken = *scope;
    timeline_end(timeline, scope);
    return true;
}

static void begin_fork(struct timeline *timeline, const struct threads_number *requested)
{
    OTF2_EvtWriter_ThreadFork(timeline->writer, NULL, timeline->time, OTF2_PARADIGM_OPENMP,
                              requested->number);
    timeline_open(timeline, (struct open_scope){.close = close_fork});
}

static void end_fork(struct timeline *timeline)
{
    struct open_scope fork;

    if (take_scope(timeline, close_fork, &fork))
        close_fork(timeline, &fork);
}

static void begin_team(struct threads_converter *converter, struct timeline *timeline,
                       const struct threads_share *share)
{
    const struct membership *membership = teams_find(&converter->teams, share);

    if (membership != NULL)
        OTF2_EvtWriter_ThreadTeamBegin(timeline->writer, NULL, timeline->time, membership->comm);
    timeline_open(
        timeline,
        (struct open_scope){close_team, {(uintptr_t)membership, share->instance, share->index}});
}

static void end_team(struct timeline *timeline)
{
    struct open_scope team;

    if (!take_scope(timeline, close_team, &team))
        return;
    close_team(timeline, &team);
    if (team.data[TEAM_INDEX] == 0 && membership_of(&team) != NULL) {
        membership_of(&team)->ended_instance = team.data[TEAM_INSTANCE];
        membership_of(&team)->ended_at = timeline->time;
    }
}

/* The innermost task or team, whichever is inside the other. */
static const struct open_scope *running_task(const struct timeline *timeline)
{
    for (size_t i = timeline->scopes.count; i > 0; i--) {
        const struct open_scope *scope = &timeline->scopes.items[i - 1];

        if (scope->close == close_task)
            return scope;
        if (scope->close == close_team)
            return membership_of(scope) != NULL ? scope : NULL;
    }
    return NULL;
}

static void convert_task(struct timeline *timeline, uint16_t kind, const struct threads_task *task)
{
    const struct open_scope *running = running_task(timeline);
    uint64_t id = task_id(task->creator, task->generation), below;
    OTF2_CommRef comm;

    if (running == NULL)
        return;
    if (running->close == close_task) {
        comm = running->data[TASK_COMM];
        below = running->data[TASK_ID];
    } else {
        comm = membership_of(running)->comm;
        below = task_id(running->data[TEAM_INDEX], 0);
    }
    if (kind == THREADS_TASK_CREATE) {
        OTF2_EvtWriter_ThreadTaskCreate(timeline->writer, NULL, timeline->time, comm, task->creator,
                                        task->generation);
    } else if (kind == THREADS_TASK_RUN) {
        write_switch(timeline, comm, id);
        timeline_open(timeline, (struct open_scope){close_task, {comm, id, below}});
    } else {
        write_switch(timeline, comm, id);
        OTF2_EvtWriter_ThreadTaskComplete(timeline->writer, NULL, timeline->time, comm,
                                          task->creator, task->generation);
        write_switch(timeline, comm, below);
    }
}

static void leave_task(struct timeline *timeline, bool is_finished)
{
    const struct open_scope *running = running_task(timeline);
    struct open_scope task;

    if (running == NULL || running->close != close_task || !take_scope(timeline, close_task, &task))
        return;
    if (is_finished)
        OTF2_EvtWriter_ThreadTaskComplete(timeline->writer, NULL, timeline->time,
                                          task.data[TASK_COMM], task.data[TASK_ID] >> 32,
                                          (uint32_t)task.data[TASK_ID]);
    close_task(timeline, &task);
}

static OTF2_Paradigm lock_paradigm(const struct threads_lock *lock)
{
    return lock->paradigm == TPROF_PARADIGM_OPENMP ? OTF2_PARADIGM_OPENMP : OTF2_PARADIGM_PTHREAD;
}

static void acquire_lock(struct threads_converter *converter, struct timeline *timeline,
                         const struct threads_lock *lock)
{
    uint32_t id = intern(&converter->locks, &lock->address, sizeof lock->address, NULL);

    if (converter->held.count == MAX_HELD_LOCKS) {
        converter->held.count /= 2;
        memcpy(converter->held.items, converter->held.items + converter->held.count,
               converter->held.count * sizeof *converter->held.items);
    }
    *ARRAY_ADD(converter->held) = (struct held_lock){lock->address, id, lock->order};
    OTF2_EvtWriter_ThreadAcquireLock(timeline->writer, NULL, timeline->time, lock_paradigm(lock),
                                     id, lock->order);
}

static void release_lock(struct threads_converter *converter, struct timeline *timeline,
                         const struct threads_lock *lock)
{
    for (size_t i = converter->held.count; i > 0; i--) {
        struct held_lock *held = &converter->held.items[i - 1];

        if (held->address != lock->address)
            continue;
        OTF2_EvtWriter_ThreadReleaseLock(timeline->writer, NULL, timeline->time,
                                         lock_paradigm(lock), held->id, held->order);
        memmove(held, held + 1, (converter->held.count-- - i) * sizeof *held);
        return;
    }
}

static void convert_thread(struct threads_converter *converter, struct timeline *timeline,
                           uint16_t kind, uint64_t number)
{
    OTF2_CommRef comm;
    uint32_t unused;

    if (converter->posix_comm == OTF2_UNDEFINED_COMM)
        converter->posix_comm = converter->conversion->header.ids[TPROF_ID_COMM]++;
    comm = converter->posix_comm;
    if (kind == THREADS_CREATE) {
        OTF2_EvtWriter_ThreadCreate(timeline->writer, NULL, timeline->time, comm, number);
    } else if (kind == THREADS_WAIT) {
        OTF2_EvtWriter_ThreadWait(timeline->writer, NULL, timeline->time, comm, number);
    } else {
        OTF2_EvtWriter_ThreadBegin(timeline->writer, NULL, timeline->time, comm, number);
        if (!intern_find(&converter->joined, &number, sizeof number, &unused))
            number = OTF2_UNDEFINED_UINT64;
        timeline_open(timeline, (struct open_scope){close_thread, {comm, number}});
    }
}

static size_t payload_size(uint16_t kind)
{
    switch (kind) {
    case THREADS_JOIN:
    case THREADS_TEAM_END:
    case THREADS_TASK_SUSPEND:
    case THREADS_TASK_FINISH:
        return 0;
    case THREADS_TEAM_BEGIN:
        return sizeof(struct threads_share);
    case THREADS_TASK_CREATE:
    case THREADS_TASK_RUN:
    case THREADS_TASK_DISCARD:
        return sizeof(struct threads_task);
    case THREADS_ACQUIRE:
    case THREADS_RELEASE:
        return sizeof(struct threads_lock);
    default:
        return sizeof(struct threads_number);
    }
}

void threads_convert_record(void *state, struct timeline *timeline, const struct record *record)
{
    if (record->size < payload_size(record->kind))
        return;
    switch (record->kind) {
    case THREADS_FORK:
        begin_fork(timeline, record->data);
        break;
    case THREADS_JOIN:
        end_fork(timeline);
        break;
    case THREADS_TEAM_BEGIN:
        begin_team(state, timeline, record->data);
        break;
    case THREADS_TEAM_END:
        end_team(timeline);
        break;
    case THREADS_TASK_CREATE:
    case THREADS_TASK_RUN:
    case THREADS_TASK_DISCARD:
        convert_task(timeline, record->kind, record->data);
        break;
    case THREADS_TASK_SUSPEND:
    case THREADS_TASK_FINISH:
        leave_task(timeline, record->kind == THREADS_TASK_FINISH);
        break;
    case THREADS_ACQUIRE:
        acquire_lock(state, timeline, record->data);
        break;
    case THREADS_RELEASE:
        release_lock(state, timeline, record->data);
        break;
    case THREADS_CREATE:
    case THREADS_BEGIN:
    case THREADS_WAIT:
        convert_thread(state, timeline, record->kind,
                       ((const struct threads_number *)record->data)->number);
        break;
    default:
        break;
    }
}

/* A worker that was still parked when the process ended has not said that its region is over. */
void threads_convert_thread_end(void *state, struct timeline *timeline)
{
    struct threads_converter *converter = state;
    const struct open_scope *team = timeline_find(timeline, close_team);
    const struct membership *membership = team != NULL ? membership_of(team) : NULL;
    bool is_over;

    converter->held.count = 0;
    if (membership == NULL)
        return;
    /* In a nested team the forking thread may not have been converted yet. If the process ended by
     * itself, losing one wait is then better than taking idle time for one. */
    is_over = membership->forker > timeline->thread
                  ? converter->conversion->header.state == SPOOL_EXITED
                  : membership->ended_instance >= team->data[TEAM_INSTANCE];
    if (!is_over)
        return;
    if (membership->ended_instance == team->data[TEAM_INSTANCE] &&
        membership->ended_at > timeline->time)
        timeline->time = membership->ended_at;
    end_team(timeline);
}

void *threads_convert_begin(struct conversion *conversion)
{
    struct threads_converter *converter = xcalloc(1, sizeof *converter);
    struct record record;

    converter->conversion = conversion;
    converter->posix_comm = OTF2_UNDEFINED_COMM;
    teams_build(&converter->teams, conversion);
    for (size_t cursor = 0; records_next(&conversion->digest, &cursor, &record);)
        if (record.kind == THREADS_JOINED && record.size >= sizeof(struct threads_number))
            intern(&converter->joined, record.data, sizeof(struct threads_number), NULL);
    return converter;
}

void threads_convert_end(void *state, struct conversion *conversion)
{
    struct threads_converter *converter = state;
    struct threads_comm comm = {converter->posix_comm, TPROF_PARADIGM_PTHREAD};

    if (comm.id != OTF2_UNDEFINED_COMM)
        records_add(&conversion->digest, THREADS_COMM, &comm, sizeof comm, NULL, 0);
    teams_free(&converter->teams);
    intern_free(&converter->joined);
    intern_free(&converter->locks);
    free(converter->held.items);
    free(converter);
}
