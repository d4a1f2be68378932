#include "tools/convert/families/threads/openmp.h"

/* What a team and a task keep in their scopes' data. */
enum {
    TEAM_MEMBERSHIP,
    TEAM_INSTANCE,
    TEAM_INDEX
};
enum {
    TASK_COMM,
    TASK_ID,
    TASK_BELOW,    /* the id of the task that it interrupted */
    TASK_IS_UNSEEN /* it has no records, and the two ids are the same */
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

/* A task whose end is missing stays suspended: the thread only switches back to the one below. */
static void close_task(struct timeline *timeline, const struct open_scope *task)
{
    if (!task->data[TASK_IS_UNSEEN])
        write_switch(timeline, task->data[TASK_COMM], task->data[TASK_BELOW]);
}

void openmp_begin_fork(struct timeline *timeline, const struct threads_number *requested)
{
    OTF2_EvtWriter_ThreadFork(timeline->writer, NULL, timeline->time, OTF2_PARADIGM_OPENMP,
                              requested->number);
    timeline_open(timeline, (struct open_scope){.close = close_fork});
}

void openmp_end_fork(struct timeline *timeline)
{
    struct open_scope fork;

    if (timeline_take(timeline, close_fork, &fork))
        close_fork(timeline, &fork);
}

void openmp_begin_team(const struct teams *teams, struct timeline *timeline,
                       const struct threads_share *share)
{
    const struct membership *membership = teams_find(teams, share);

    if (membership != NULL)
        OTF2_EvtWriter_ThreadTeamBegin(timeline->writer, NULL, timeline->time, membership->comm);
    timeline_open(
        timeline,
        (struct open_scope){close_team, {(uintptr_t)membership, share->instance, share->index}});
}

static void note_end(struct membership *membership, uint64_t instance, uint64_t time)
{
    if (membership != NULL && instance >= membership->ended_instance) {
        membership->ended_instance = instance;
        membership->ended_at = time;
    }
}

void openmp_end_team(struct timeline *timeline)
{
    struct open_scope team;

    if (!timeline_take(timeline, close_team, &team))
        return;
    close_team(timeline, &team);
    if (team.data[TEAM_INDEX] == 0)
        note_end(membership_of(&team), team.data[TEAM_INSTANCE], timeline->time);
}

/* Returns the innermost scope that is a task or a team; a team stands for the thread's implicit
 * task. NULL if there is none, or if the team's members are unknown. */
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

/* OTF2 wants the creation of each task, which may lie in a gap of this thread or of another. */
static bool is_created(struct intern *created, uint16_t kind, OTF2_CommRef comm, uint64_t id)
{
    uint64_t key[] = {comm, id};
    uint32_t unused;

    if (created != NULL && kind == THREADS_TASK_CREATE)
        intern(created, key, sizeof key, NULL);
    return created == NULL || intern_find(created, key, sizeof key, &unused);
}

void openmp_convert_task(struct timeline *timeline, struct intern *created, uint16_t kind,
                         const struct threads_task *task)
{
    const struct open_scope *running = running_task(timeline);
    uint64_t id = task_id(task->creator, task->generation), below;
    OTF2_CommRef comm;

    if (running == NULL || timeline->is_after_gap)
        return;
    if (running->close == close_task) {
        comm = running->data[TASK_COMM];
        below = running->data[TASK_ID];
    } else {
        comm = membership_of(running)->comm;
        below = task_id(running->data[TEAM_INDEX], 0);
    }
    if (!is_created(created, kind, comm, id)) {
        if (kind == THREADS_TASK_RUN)
            timeline_open(timeline, (struct open_scope){close_task, {comm, below, below, true}});
    } else if (kind == THREADS_TASK_CREATE) {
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

void openmp_leave_task(struct timeline *timeline, bool is_finished)
{
    const struct open_scope *running = running_task(timeline);
    struct open_scope task;

    if (running == NULL || running->close != close_task ||
        !timeline_take(timeline, close_task, &task))
        return;
    if (is_finished && !task.data[TASK_IS_UNSEEN])
        OTF2_EvtWriter_ThreadTaskComplete(timeline->writer, NULL, timeline->time,
                                          task.data[TASK_COMM], task.data[TASK_ID] >> 32,
                                          (uint32_t)task.data[TASK_ID]);
    close_task(timeline, &task);
}

/* Whether the forking thread has ended an instance of `thread`'s team. If so, `*time` becomes that
 * moment where it is known and later. */
static bool has_ended(const struct membership *membership, uint64_t instance, uint32_t thread,
                      bool has_exited, uint64_t *time)
{
    if (membership == NULL)
        return false;
    if (membership->ended_instance == instance && membership->ended_at > *time)
        *time = membership->ended_at;
    /* In a nested team the forking thread may not have been converted yet, so we cannot tell
     * whether it ended the region. If the process exited normally we assume so: losing one real
     * wait is better than reporting idle time as a wait. */
    return membership->forker > thread ? has_exited : membership->ended_instance >= instance;
}

void openmp_end_idle_worker(struct timeline *timeline, bool has_exited)
{
    const struct open_scope *team = timeline_find(timeline, close_team);
    uint64_t time = timeline->time;

    if (team != NULL && has_ended(membership_of(team), team->data[TEAM_INSTANCE], timeline->thread,
                                  has_exited, &time)) {
        timeline->time = time;
        openmp_end_team(timeline);
    }
}

void openmp_end_idle_sums(const struct teams *teams, struct sums *sums, uint32_t thread,
                          bool has_exited)
{
    const struct threads_share *share = sums_open_team(sums);
    struct membership *membership = share != NULL ? teams_find(teams, share) : NULL;
    uint64_t time = sums_time(sums);

    if (membership == NULL)
        return;
    /* The forking thread's events would have told of this end by now. */
    if (membership->forker < thread)
        note_end(membership, membership->left_idle.share.instance, membership->left_idle.time);
    if (has_ended(membership, share->instance, thread, has_exited, &time))
        sums_end_team(sums, time);
}

/* The rows of a team's end follow each other, and the team's own row has its series still. */
static void see_team_end(const struct teams *teams, const struct totals_slice *slice, size_t index)
{
    struct totals_row instance = totals_row_at(slice, index - 1),
                      time = totals_row_at(slice, index);
    struct membership *membership =
        teams_find(teams, &(struct threads_share){instance.values.most,
                                                  totals_row_at(slice, time.parent).id, 0});

    if (instance.kind == TOTALS_TEAM_END)
        note_end(membership, instance.values.most, time.values.most);
}

void openmp_convert_slice(const struct teams *teams, struct totals_slice *slice)
{
    for (size_t index = slice->rows; index-- > 1;) {
        struct totals_row row = totals_row_at(slice, index);

        if (row.kind == TOTALS_TEAM_END && row.variant == 1)
            see_team_end(teams, slice, index);
        if (row.kind != TOTALS_TEAM)
            continue;

        const struct membership *membership =
            teams_find(teams, &(struct threads_share){row.values.most, row.id, row.other});

        /* A row stands for many instances, and all threads must name the same team for them. */
        row.id = membership != NULL ? membership->series_comm : OTF2_UNDEFINED_COMM;
        totals_set_row(slice, index, &row);
    }
}
