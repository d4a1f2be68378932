/* The OMPT callbacks for worksharing and waits. */
#include "omp/gomp.h"
#include "omp/ompt/callbacks.h"
#include "omp/runtime.h"

void construct_begin_counted(struct omp_thread *self, struct construct construct, const void *site,
                             uint64_t calls)
{
    struct omp_frame *frame = frames_push(self, construct.kind, site);

    if (frame != NULL && is_recording(self)) {
        frame->region = construct_region(construct.name, site, construct.role);
        tprof_enter_counted(self->location, frame->region, calls);
    }
}

void construct_end(struct omp_thread *self, enum frame_kind kind)
{
    const struct omp_frame *frame = frames_find(self, kind);

    if (frame != NULL)
        frames_pop(self, frame);
}

/* The runtime reports no end for a cancelled loop or for GCC's single. But worksharing does not
 * nest and contains no barrier, so the next worksharing construct or barrier shows that it has
 * ended. */
static void end_worksharing(struct omp_thread *self)
{
    const struct omp_frame *top = frames_top(self);

    if (top != NULL && (top->kind == FRAME_SHARED_WORK || top->kind == FRAME_SINGLE))
        frames_pop(self, top);
}

static void begin_or_end(struct construct construct, ompt_scope_endpoint_t endpoint,
                         bool follows_worksharing, const ompt_data_t *task, const void *site)
{
    struct omp_thread *self = construct.name != NULL ? omp_thread() : NULL;

    if (self == NULL)
        return;
    tasks_return_to(self, task);
    stamp(self);
    if (endpoint == ompt_scope_end) {
        construct_end(self, construct.kind);
        return;
    }
    if (follows_worksharing)
        end_worksharing(self);
    construct_begin(self, construct,
                    construct.kind == FRAME_TASKLOOP ? taskloop_site(self, site)
                    : construct.kind == FRAME_WAIT   ? last_call_site(self, site)
                                                     : construct_site(self, site));
    if (construct.kind == FRAME_TASKLOOP && frames_top(self) != NULL)
        frames_top(self)->reported_site = site;
}

static struct construct work_construct(ompt_work_t work)
{
    /* OpenMP 5.2 has a kind of loop for each schedule. */
    enum {
        FIRST_SCHEDULED_LOOP = 10,
        LAST_SCHEDULED_LOOP = 13
    };

    if (work == ompt_work_loop ||
        ((int)work >= FIRST_SCHEDULED_LOOP && (int)work <= LAST_SCHEDULED_LOOP))
        return (struct construct){"omp loop", TPROF_ROLE_LOOP, FRAME_SHARED_WORK};
    switch (work) {
    case ompt_work_sections:
        return (struct construct){"omp sections", TPROF_ROLE_SECTIONS, FRAME_SHARED_WORK};
    case ompt_work_workshare:
        return (struct construct){"omp workshare", TPROF_ROLE_WORKSHARE, FRAME_SHARED_WORK};
    case ompt_work_single_executor:
        return (struct construct){"omp single", TPROF_ROLE_SINGLE, FRAME_SINGLE};
    case ompt_work_taskloop:
        return (struct construct){"omp taskloop", TPROF_ROLE_LOOP, FRAME_TASKLOOP};
    default:
        return (struct construct){0};
    }
}

static void on_work(ompt_work_t work, ompt_scope_endpoint_t endpoint, ompt_data_t *parallel,
                    ompt_data_t *task, uint64_t count, const void *site)
{
    (void)parallel, (void)count;
    begin_or_end(work_construct(work), endpoint, work != ompt_work_taskloop, task, site);
}

static void on_masked(ompt_scope_endpoint_t endpoint, ompt_data_t *parallel, ompt_data_t *task,
                      const void *site)
{
    (void)parallel;
    begin_or_end((struct construct){"omp master", TPROF_ROLE_MASTER, FRAME_MASKED}, endpoint, true,
                 task, site);
}

static struct construct wait_construct(ompt_sync_region_t kind)
{
    /* This kind is deprecated since OpenMP 5.1, but runtimes still report it. */
    enum {
        ANY_BARRIER = 1
    };

    switch ((int)kind) {
    case ompt_sync_region_taskwait:
        return (struct construct){"omp taskwait", TPROF_ROLE_TASK_WAIT, FRAME_WAIT};
    case ompt_sync_region_taskgroup:
        return (struct construct){"omp taskgroup wait", TPROF_ROLE_TASK_WAIT, FRAME_WAIT};
    case ompt_sync_region_reduction:
        return (struct construct){0};
    case ANY_BARRIER:
    case ompt_sync_region_barrier_explicit:
    case ompt_sync_region_barrier_implementation:
        return (struct construct){"omp barrier", TPROF_ROLE_BARRIER, FRAME_WAIT};
    default:
        return (struct construct){"omp implicit barrier", TPROF_ROLE_IMPLICIT_BARRIER, FRAME_WAIT};
    }
}

static void on_wait(ompt_sync_region_t kind, ompt_scope_endpoint_t endpoint, ompt_data_t *parallel,
                    ompt_data_t *task, const void *site)
{
    struct construct wait = wait_construct(take_stand_in() ? ompt_sync_region_taskwait : kind);

    /* This is the barrier that closes a parallel region. It ends with the thread's share of it. */
    if (endpoint == ompt_scope_end && parallel == NULL)
        return;
    begin_or_end(wait, endpoint, wait.role != TPROF_ROLE_TASK_WAIT, task, site);
}

static struct construct served_construct(enum work kind)
{
    return work_construct(kind == WORK_LOOP       ? ompt_work_loop
                          : kind == WORK_SECTIONS ? ompt_work_sections
                                                  : ompt_work_taskloop);
}

void tprof_omp_work_begin(enum work kind, const void *site)
{
    if (runtime_is_observed())
        begin_or_end(served_construct(kind), ompt_scope_begin, kind != WORK_TASKLOOP, NULL, site);
}

void tprof_omp_work_end(enum work kind)
{
    if (runtime_is_observed())
        begin_or_end(served_construct(kind), ompt_scope_end, false, NULL, NULL);
}

void constructs_register(ompt_set_callback_t set)
{
    SET_CALLBACK(set, work, work, on_work);
    SET_CALLBACK(set, masked, masked, on_masked);
    SET_CALLBACK(set, sync_region_wait, sync_region, on_wait);
}
