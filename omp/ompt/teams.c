/* The OMPT callbacks for parallel regions. A thread's share is its part of one region: its implicit
 * task, up to the end of the closing barrier. */
#include "common/format/threads.h"
#include "omp/ompt/callbacks.h"
#include "omp/ompt/series.h"

/* The OMPT data of a parallel region points to its series. That of a league, which a teams
 * construct makes, points here. */
static char league_marker;

/* How many of the open regions that are not nested were forked during a pause. */
static _Atomic uint32_t paused_forks;

bool teams_have_paused_fork(void)
{
    return paused_forks > 0;
}

/* Ends the last share of a worker that has been idle since, at the time when its region ended. */
static void end_idle_worker_share(struct omp_thread *self)
{
    const struct omp_frame *share = self->frames;

    if (self->depth == 0 || share->kind != FRAME_TEAM || share->team.index == 0)
        return;
    if (share->has_records && self->location != NULL)
        tprof_stamp_at(self->location, series_end_for(share->team.series, self));
    frames_pop(self, share);
}

static struct series *record_fork(struct omp_thread *self, uint32_t requested, const void *site,
                                  const void *reported_site)
{
    struct series *series = series_find(self, requested);
    struct threads_number size = {requested};

    if (series == NULL) {
        tprof_lose(TPROF_LOSS_LIMIT, requested);
        return NULL;
    }
    series_begin_instance(series);
    if (series->instance == 1 || series->site != site)
        series->region = construct_region("omp parallel", site, TPROF_ROLE_PARALLEL);
    series->site = site;
    series->reported_site = reported_site;
    tprof_stamp(self->location);
    tprof_record(self->location, THREADS_FORK, &size, sizeof size);
    return series;
}

/* The forking thread decides for all members whether a region is recorded. */
static void on_parallel_begin(ompt_data_t *task, const ompt_frame_t *task_frame,
                              ompt_data_t *parallel, unsigned requested, int flags,
                              const void *reported_site)
{
    struct omp_thread *self = omp_thread();
    struct omp_frame *fork;

    (void)task_frame;
    parallel->ptr = flags & ompt_parallel_league ? &league_marker : NULL;
    if (self == NULL)
        return;
    tasks_return_to(self, task);
    fork = frames_push(self, FRAME_FORK, last_call_site(self, reported_site));
    if (fork != NULL && parallel->ptr == NULL && !self->is_starting_league && is_recording(self)) {
        parallel->ptr = fork->series = record_fork(self, requested, fork->site, reported_site);
        fork->has_records = fork->series != NULL;
    } else if (fork != NULL && self->team == 0 && tprof_is_paused()) {
        fork->was_paused = true;
        paused_forks++;
    }
    self->is_starting_league = false;
}

static void on_parallel_end(ompt_data_t *parallel, ompt_data_t *task, int flags,
                            const void *reported_site)
{
    struct omp_thread *self = omp_thread();
    const struct omp_frame *fork = self != NULL ? frames_find(self, FRAME_FORK) : NULL;

    (void)parallel, (void)task, (void)flags, (void)reported_site;
    if (fork == NULL)
        return;
    if (fork->was_paused)
        paused_forks--;
    frames_pop(self, fork);
}

static void record_share(struct omp_thread *self, struct omp_frame *team, uint32_t size)
{
    struct series *series = team->team.series;

    /* The forking thread's share gets the time of the fork, since its workers may have started by
     * now. */
    if (team->team.index > 0)
        tprof_stamp(self->location);

    struct threads_share share = series_add_member(series, self, team->team.index, size);

    tprof_record(self->location, THREADS_TEAM_BEGIN, &share, sizeof share);
    tprof_enter(self->location, series->region);
    team->region = series->region;
    team->has_records = true;
}

static void begin_share(struct omp_thread *self, struct series *series, uint32_t index,
                        uint32_t size)
{
    struct omp_frame *team = frames_push(self, FRAME_TEAM, series != NULL ? series->site : NULL);

    if (team == NULL)
        return;
    team->team = (struct frame_team){series, index, self->team};
    self->team = self->depth;
    if (series != NULL && self->location != NULL && index < size && size <= series->requested)
        record_share(self, team, size);
}

static void end_primary_share(struct omp_thread *self)
{
    const struct omp_frame *team = frames_team(self);

    if (team == NULL || team->team.index > 0)
        return;
    if (team->has_records && self->location != NULL)
        atomic_store_explicit(&team->team.series->ended_at, tprof_stamp(self->location),
                              memory_order_release);
    frames_pop(self, team);
}

/* The series of the region that a thread is about to work in. */
static struct series *series_of(struct omp_thread *self, const ompt_data_t *parallel,
                                uint32_t index)
{
    const struct omp_frame *top = frames_top(self);

    if (index == 0)
        return top != NULL && top->kind == FRAME_FORK ? top->series : NULL;
    return parallel != NULL && parallel->ptr != &league_marker ? parallel->ptr : NULL;
}

static void on_implicit_task(ompt_scope_endpoint_t endpoint, ompt_data_t *parallel,
                             ompt_data_t *task, unsigned size, unsigned index, int flags)
{
    bool begins = endpoint == ompt_scope_begin;
    bool is_initial = flags & ompt_task_initial;
    struct omp_thread *self;

    (void)task;
    /* The end of a worker's share is left to end_idle_worker_share. The only initial tasks that
     * matter are those of a league. */
    if (is_initial ? !begins || parallel == NULL || parallel->ptr != &league_marker
                   : !begins && index > 0)
        return;
    self = omp_thread();
    if (self == NULL)
        return;
    if (index > 0)
        end_idle_worker_share(self);
    if (is_initial)
        self->is_starting_league = true;
    else if (begins)
        begin_share(self, series_of(self, parallel, index), index, size);
    else
        end_primary_share(self);
}

static void on_thread_end(ompt_data_t *thread)
{
    struct omp_thread *self = known_omp_thread != NULL ? omp_thread() : NULL;

    (void)thread;
    if (self != NULL) {
        end_idle_worker_share(self);
        omp_thread_release(self);
    }
}

void teams_register(ompt_set_callback_t set)
{
    SET_CALLBACK(set, parallel_begin, parallel_begin, on_parallel_begin);
    SET_CALLBACK(set, parallel_end, parallel_end, on_parallel_end);
    SET_CALLBACK(set, implicit_task, implicit_task, on_implicit_task);
    SET_CALLBACK(set, thread_end, thread_end, on_thread_end);
}
