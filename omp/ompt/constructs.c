/* The OMPT callbacks for worksharing, waits and mutual exclusion. */
#include "omp/gomp.h"
#include "omp/locks.h"
#include "omp/ompt/callbacks.h"
#include "omp/runtime.h"

struct construct {
    const char *name; /* NULL for one that is not recorded */
    enum tprof_role role;
    enum frame_kind kind;
};

static void begin(struct omp_thread *self, struct construct construct, const void *reported_site)
{
    struct omp_frame *frame =
        frames_push(self, construct.kind, construct_site(self, reported_site));

    if (frame != NULL && is_recording(self)) {
        frame->region = construct_region(construct.name, frame->site, construct.role);
        tprof_enter(self->location, frame->region);
    }
}

static void end(struct omp_thread *self, enum frame_kind kind)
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
        end(self, construct.kind);
        return;
    }
    if (follows_worksharing)
        end_worksharing(self);
    begin(self, construct, site);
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
    struct construct wait = wait_construct(kind);

    /* This is the barrier that closes a parallel region. It ends with the thread's share of it. */
    if (endpoint == ompt_scope_end && parallel == NULL)
        return;
    begin_or_end(wait, endpoint, wait.role != TPROF_ROLE_TASK_WAIT, task, site);
}

/* Returns the construct that a mutex guards, which has no name for a lock routine. The construct's
 * own time is the wait, and its body is a region inside it. */
static struct construct exclusive_construct(ompt_mutex_t kind, bool body)
{
    enum frame_kind frame = body ? FRAME_EXCLUSIVE_BODY : FRAME_EXCLUSIVE;

    switch (kind) {
    case ompt_mutex_critical:
        return body ? (struct construct){"omp critical body", TPROF_ROLE_CRITICAL_SBLOCK, frame}
                    : (struct construct){"omp critical", TPROF_ROLE_CRITICAL, frame};
    case ompt_mutex_ordered:
        return body ? (struct construct){"omp ordered body", TPROF_ROLE_CRITICAL_SBLOCK, frame}
                    : (struct construct){"omp ordered", TPROF_ROLE_ORDERED, frame};
    case ompt_mutex_atomic:
        return body ? (struct construct){"omp atomic body", TPROF_ROLE_CRITICAL_SBLOCK, frame}
                    : (struct construct){"omp atomic", TPROF_ROLE_ATOMIC, frame};
    default:
        return (struct construct){0};
    }
}

static void on_mutex_acquire(ompt_mutex_t kind, unsigned hint, unsigned implementation,
                             ompt_wait_id_t lock, const void *site)
{
    struct construct construct = exclusive_construct(kind, false);
    struct omp_thread *self = omp_thread();

    (void)hint, (void)implementation, (void)lock;
    if (self == NULL)
        return;
    /* No further callback follows a failed omp_test_lock, which libomp reports just like
     * omp_set_lock, or a nested lock that is held already. So a lock routine is recorded only once
     * it has the lock. */
    if (construct.name == NULL) {
        self->lock_asked_at = tprof_now();
        return;
    }
    stamp(self);
    begin(self, construct, site);
}

static void record_lock_routine(struct omp_thread *self, ompt_wait_id_t lock, const void *site)
{
    uint32_t region = construct_region("omp lock", construct_site(self, site), TPROF_ROLE_WRAPPER);

    tprof_stamp_at(self->location, self->lock_asked_at);
    tprof_enter(self->location, region);
    tprof_stamp(self->location);
    record_acquire(self->location, TPROF_PARADIGM_OPENMP, lock);
    tprof_leave(self->location, region);
}

static void on_mutex_acquired(ompt_mutex_t kind, ompt_wait_id_t lock, const void *site)
{
    struct construct body = exclusive_construct(kind, true);
    struct omp_thread *self = omp_thread();

    if (self == NULL || !is_recording(self))
        return;
    if (body.name == NULL) {
        record_lock_routine(self, lock, site);
        return;
    }
    tprof_stamp(self->location);
    record_acquire(self->location, TPROF_PARADIGM_OPENMP, lock);
    begin(self, body, NULL);
}

static void on_mutex_released(ompt_mutex_t kind, ompt_wait_id_t lock, const void *site)
{
    struct omp_thread *self = omp_thread();
    const struct omp_frame *construct;

    (void)site;
    if (self == NULL)
        return;
    construct = exclusive_construct(kind, false).name ? frames_find(self, FRAME_EXCLUSIVE) : NULL;
    stamp(self);
    if (construct != NULL)
        frames_pop_inside(self, construct);
    if (is_recording(self))
        record_release(self->location, TPROF_PARADIGM_OPENMP, lock);
    if (construct != NULL)
        frames_pop(self, construct);
}

void tprof_omp_lock_asked(void)
{
    if (runtime_is_observed())
        on_mutex_acquire(ompt_mutex_lock, 0, 0, 0, NULL);
}

void tprof_omp_lock_acquired(const void *lock, const void *site)
{
    if (runtime_is_observed())
        on_mutex_acquired(ompt_mutex_lock, (uintptr_t)lock, site);
}

void tprof_omp_lock_released(const void *lock)
{
    if (runtime_is_observed())
        on_mutex_released(ompt_mutex_lock, (uintptr_t)lock, NULL);
}

void constructs_register(ompt_set_callback_t set)
{
    SET_CALLBACK(set, work, work, on_work);
    SET_CALLBACK(set, masked, masked, on_masked);
    SET_CALLBACK(set, sync_region_wait, sync_region, on_wait);
    SET_CALLBACK(set, mutex_acquire, mutex_acquire, on_mutex_acquire);
    SET_CALLBACK(set, mutex_acquired, mutex, on_mutex_acquired);
    SET_CALLBACK(set, mutex_released, mutex, on_mutex_released);
}
