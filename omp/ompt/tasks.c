/* The OMPT callbacks for explicit tasks. The region of a suspended task is left, and is entered
 * again where the task resumes. */
#include "common/format/threads.h"
#include "omp/gomp.h"
#include "omp/ompt/callbacks.h"
#include "omp/ompt/taskloops.h"

/* All that is known of a task fits in its OMPT data, so a task costs no allocation. The data of
 * an implicit task stays 0. */
union task_data {
    uint64_t bits;
    struct {
        uint64_t generation : 27; /* counts its creator's tasks, from 1 */
        uint64_t creator : 12;
        uint64_t region : TASK_REGION_BITS;
        uint64_t has_records : 1;
        uint64_t is_untied : 1;
        uint64_t is_counted : 1; /* another task has been counted in its place */
        uint64_t has_started : 1;
        uint64_t has_ended : 1;
    };
};
#define MAX_GENERATION ((1 << 27) - 1)
_Static_assert(THREADS_MAX_TEAM <= 1 << 12, "a task holds its creator's index");

/* These are OpenMP 5.1's ompt_task_taskwait and ompt_taskwait_complete, which older headers lack.
 */
#define TASK_IS_WAIT 0x10
#define WAIT_IS_OVER 8

TPROF_THREAD_LOCAL bool tprof_omp_is_stand_in;

bool take_stand_in(void)
{
    bool is_stand_in = tprof_omp_is_stand_in;

    tprof_omp_is_stand_in = false;
    return is_stand_in;
}

static union task_data task_of(const ompt_data_t *data)
{
    return (union task_data){.bits = data != NULL ? data->value : 0};
}

static bool is_frame_of(const struct omp_frame *frame, union task_data task)
{
    union task_data framed;

    if (frame == NULL || frame->kind != FRAME_TASK)
        return task.bits == 0;
    framed.bits = frame->task.bits;
    return framed.generation == task.generation && framed.creator == task.creator;
}

/* The frame of the task, implicit or not, in which frame number `depth` lies. */
static struct omp_frame *task_frame_at(struct omp_thread *self, size_t depth)
{
    while (depth > 0 && self->frames[depth - 1].kind > FRAME_TASK)
        depth--;
    return depth > 0 ? &self->frames[depth - 1] : NULL;
}

static struct omp_frame *running_task(struct omp_thread *self)
{
    return task_frame_at(self, self->depth);
}

static struct omp_frame *task_below(struct omp_thread *self, const struct omp_frame *task)
{
    return task_frame_at(self, task - self->frames);
}

static bool is_untied(const struct omp_frame *frame)
{
    return frame != NULL && frame->kind == FRAME_TASK &&
           (union task_data){frame->task.bits}.is_untied;
}

/* libomp reports an untied task's end on whichever thread releases the task last. */
void tasks_return_to(struct omp_thread *self, const ompt_data_t *running)
{
    const struct omp_frame *frame = running_task(self);

    if (is_untied(frame) && running != NULL && !is_frame_of(frame, task_of(running)) &&
        is_frame_of(task_below(self, frame), task_of(running))) {
        stamp(self);
        frames_pop(self, frame);
    }
}

static void record_task(struct omp_thread *self, uint16_t kind, union task_data task)
{
    struct threads_task record = {task.creator, task.generation};

    tprof_record(self->location, kind, &record, sizeof record);
}

static void record_creation(struct omp_thread *self, union task_data *task, const void *site)
{
    uint32_t creation = construct_region("omp task create", site, TPROF_ROLE_TASK_CREATE);
    uint32_t region = construct_region("omp task", site,
                                       task->is_untied ? TPROF_ROLE_TASK_UNTIED : TPROF_ROLE_TASK);

    if (region >> TASK_REGION_BITS != 0) {
        tprof_lose(TPROF_LOSS_LIMIT, 2);
        return;
    }
    task->region = region;
    /* OTF2 cannot identify a task outside a team, so such a task is only a region. */
    task->has_records = self->team > 0 && frames_team(self)->has_records;
    tprof_stamp(self->location);
    tprof_enter_counted(self->location, creation, task->is_counted ? 0 : 1);
    if (task->has_records)
        record_task(self, THREADS_TASK_CREATE, *task);
    tprof_leave(self->location, creation);
}

/* libomp creates the tasks of a long taskloop from helper tasks, which it reports like the loop's
 * own. A task proves to be a helper when it creates one of those. It has been counted by then, so
 * its first task is not. Returns the loop's site, or NULL if the running task is no helper. */
static const void *site_from_helper(struct omp_thread *self, const void *reported_site,
                                    union task_data *task)
{
    struct omp_frame *top = frames_top(self);
    const struct taskloop *loop =
        top != NULL && top->kind == FRAME_TASK ? taskloop_of_region(top->region) : NULL;

    if (loop == NULL || loop->reported_site != reported_site)
        return NULL;
    task->is_counted = !top->task.has_passed_on_count;
    top->task.has_passed_on_count = true;
    return loop->site;
}

static const void *task_site(struct omp_thread *self, const void *reported, union task_data *task)
{
    const struct omp_frame *top = frames_top(self);

    if (tprof_omp_site != NULL)
        return construct_site(self, reported);
    if (top != NULL && top->kind == FRAME_TASKLOOP)
        return top->site;
    return site_from_helper(self, reported, task) ?: construct_site(self, reported);
}

static void create_task(struct omp_thread *self, ompt_data_t *data, int flags,
                        const void *reported_site)
{
    const struct omp_frame *top = frames_top(self);
    union task_data task = {0};
    bool is_stand_in = take_stand_in();
    const void *site = is_stand_in ? NULL : task_site(self, reported_site, &task);

    task.generation = self->tasks_created++ % MAX_GENERATION + 1;
    task.creator = self->team > 0 ? frames_team(self)->team.index : 0;
    task.is_untied = (flags & ompt_task_untied) != 0;
    if (is_recording(self) && !is_stand_in)
        record_creation(self, &task, site);
    if (top != NULL && top->kind == FRAME_TASKLOOP && task.region != TPROF_NO_REGION)
        taskloop_remember(task.region, site, top->reported_site);
    data->value = task.bits;
}

/* A wait for dependences is that of `taskwait depend`, or of a task whose `if` is false. */
static void begin_dependence_wait(struct omp_thread *self, const void *reported_site)
{
    stamp(self);
    construct_begin(self, (struct construct){"omp taskwait", TPROF_ROLE_TASK_WAIT, FRAME_WAIT},
                    construct_site(self, reported_site));
}

static void end_dependence_wait(struct omp_thread *self)
{
    /* The end of an untied task that ran during the wait may have gone unreported. */
    if (is_untied(frames_top(self)))
        frames_pop(self, frames_top(self));
    construct_end(self, FRAME_WAIT);
}

static void on_task_create(ompt_data_t *parent, const ompt_frame_t *parent_frame, ompt_data_t *data,
                           int flags, int has_dependences, const void *reported_site)
{
    struct omp_thread *self = flags & (ompt_task_explicit | TASK_IS_WAIT) ? omp_thread() : NULL;

    (void)parent_frame, (void)has_dependences;
    if (self == NULL)
        return;
    tasks_return_to(self, parent);
    if (flags & TASK_IS_WAIT)
        begin_dependence_wait(self, reported_site);
    else
        create_task(self, data, flags, reported_site);
}

static void run_task(struct omp_thread *self, ompt_data_t *data)
{
    union task_data task = task_of(data);
    const struct omp_frame *below = frames_top(self);
    struct omp_frame *frame;

    if (task.bits == 0 || task.has_ended)
        return;
    frame = frames_push(self, FRAME_TASK, below != NULL ? below->site : NULL);
    if (frame == NULL)
        return;
    frame->task = (struct frame_task){.bits = task.bits};
    if (task.region != TPROF_NO_REGION && is_recording(self)) {
        frame->region = task.region;
        frame->has_records = task.has_records;
        if (task.has_records)
            record_task(self, THREADS_TASK_RUN, task);
        tprof_enter_counted(self->location, task.region,
                            task.has_started || task.is_counted ? 0 : 1);
    }
    task.has_started = true;
    data->value = task.bits;
}

static void end_task(struct omp_thread *self, ompt_data_t *data)
{
    union task_data task = task_of(data);
    const struct omp_frame *frame = running_task(self);

    if (task.bits == 0)
        return;
    if (is_frame_of(frame, task))
        frames_pop(self, frame);
    else if (task.has_records && !task.has_started && self->location != NULL)
        record_task(self, THREADS_TASK_DISCARD, task);
    task.has_ended = true;
    data->value = task.bits;
}

/* A switch either starts a task on top of the running one, or suspends an untied task. If that task
 * has been resuming itself, libomp reports it as both `prior` and `next`. */
static void switch_task(struct omp_thread *self, const ompt_data_t *prior, ompt_data_t *next)
{
    const struct omp_frame *frame = running_task(self);

    if (is_untied(frame) && is_frame_of(frame, task_of(prior)) &&
        (next == prior || is_frame_of(task_below(self, frame), task_of(next))))
        frames_suspend(self, frame);
    else
        run_task(self, next);
}

static void on_task_schedule(ompt_data_t *prior, ompt_task_status_t status, ompt_data_t *next)
{
    bool ends =
        status == ompt_task_complete || status == ompt_task_cancel || status == ompt_task_detach;
    bool switches = status == ompt_task_switch || status == ompt_task_yield;
    bool ends_wait = (int)status == WAIT_IS_OVER;
    struct omp_thread *self = ends || switches || ends_wait ? omp_thread() : NULL;

    if (self == NULL)
        return;
    if (ends_wait) {
        stamp(self);
        end_dependence_wait(self);
        return;
    }
    tasks_return_to(self, prior);
    stamp(self);
    if (ends)
        end_task(self, prior);
    else
        switch_task(self, prior, next);
}

void tasks_register(ompt_set_callback_t set)
{
    SET_CALLBACK(set, task_create, task_create, on_task_create);
    SET_CALLBACK(set, task_schedule, task_schedule, on_task_schedule);
}
