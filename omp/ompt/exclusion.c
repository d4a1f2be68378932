/* The callbacks for mutual exclusion. A construct's own time is the wait, and its body is a region
 * inside it. A lock routine has no body. */
#include "common/format/core.h"
#include "omp/gomp.h"
#include "omp/locks.h"
#include "omp/ompt/callbacks.h"
#include "omp/ompt/throttle.h"
#include "omp/runtime.h"

static const struct construct waits[] = {
    [EXCLUSION_CRITICAL] = {"omp critical", TPROF_ROLE_CRITICAL, FRAME_EXCLUSIVE},
    [EXCLUSION_ORDERED] = {"omp ordered", TPROF_ROLE_ORDERED, FRAME_EXCLUSIVE},
    [EXCLUSION_ATOMIC] = {"omp atomic", TPROF_ROLE_ATOMIC, FRAME_EXCLUSIVE},
    [EXCLUSION_LOCK] = {"omp lock", TPROF_ROLE_WRAPPER, FRAME_EXCLUSIVE},
};
static const struct construct bodies[] = {
    [EXCLUSION_CRITICAL] = {"omp critical body", TPROF_ROLE_CRITICAL_SBLOCK, FRAME_EXCLUSIVE_BODY},
    [EXCLUSION_ORDERED] = {"omp ordered body", TPROF_ROLE_CRITICAL_SBLOCK, FRAME_EXCLUSIVE_BODY},
    [EXCLUSION_ATOMIC] = {"omp atomic body", TPROF_ROLE_CRITICAL_SBLOCK, FRAME_EXCLUSIVE_BODY},
};

/* Goes on from the wait, which is the top frame, once the thread has the lock. */
static void record_holding(struct omp_thread *self, enum exclusion kind, uint64_t lock)
{
    struct omp_frame *wait = frames_find(self, FRAME_EXCLUSIVE);

    if (wait == NULL)
        return;
    wait->lock = lock;
    if (is_recording(self))
        record_acquire(self->location, TPROF_PARADIGM_OPENMP, lock);
    if (kind == EXCLUSION_LOCK)
        frames_pop(self, wait);
    else
        construct_begin(self, bodies[kind], wait->site);
}

static void record_released(enum exclusion kind, uint64_t lock)
{
    struct omp_thread *self = omp_thread();
    const struct omp_frame *construct;

    if (self == NULL)
        return;
    construct = kind != EXCLUSION_LOCK ? frames_find(self, FRAME_EXCLUSIVE) : NULL;
    if (kind == EXCLUSION_LOCK ? !is_recording(self) : construct == NULL || construct->lock != lock)
        return;
    stamp(self);
    if (construct != NULL)
        frames_pop_inside(self, construct);
    if (is_recording(self))
        record_release(self->location, TPROF_PARADIGM_OPENMP, lock);
    if (construct != NULL)
        frames_pop(self, construct);
}

/* The runtime's locks */

static enum exclusion exclusion_of(ompt_mutex_t kind)
{
    return kind == ompt_mutex_critical  ? EXCLUSION_CRITICAL
           : kind == ompt_mutex_ordered ? EXCLUSION_ORDERED
           : kind == ompt_mutex_atomic  ? EXCLUSION_ATOMIC
                                        : EXCLUSION_LOCK;
}

static void on_mutex_acquire(ompt_mutex_t kind, unsigned hint, unsigned implementation,
                             ompt_wait_id_t lock, const void *site)
{
    struct omp_thread *self = omp_thread();

    (void)hint, (void)implementation, (void)lock;
    if (self == NULL)
        return;
    if (kind == ompt_mutex_critical)
        sites_may_be_lost();
    /* No further callback follows a failed omp_test_lock, which libomp reports just like
     * omp_set_lock, or a nested lock that is held already. So a lock routine is recorded only once
     * it has the lock. */
    if (exclusion_of(kind) == EXCLUSION_LOCK) {
        self->lock_asked_at = tprof_now();
        return;
    }
    stamp(self);
    construct_begin(self, waits[exclusion_of(kind)], construct_site(self, site));
}

static void on_mutex_acquired(ompt_mutex_t kind, ompt_wait_id_t lock, const void *site)
{
    struct omp_thread *self = omp_thread();

    if (self == NULL)
        return;
    if (exclusion_of(kind) == EXCLUSION_LOCK) {
        if (!is_recording(self))
            return;
        tprof_stamp_at(self->location, self->lock_asked_at);
        construct_begin(self, waits[EXCLUSION_LOCK], construct_site(self, site));
    }
    stamp(self);
    record_holding(self, exclusion_of(kind), lock);
}

static void on_mutex_released(ompt_mutex_t kind, ompt_wait_id_t lock, const void *site)
{
    (void)site;
    record_released(exclusion_of(kind), lock);
}

void exclusion_register(ompt_set_callback_t set)
{
    SET_CALLBACK(set, mutex_acquire, mutex_acquire, on_mutex_acquire);
    SET_CALLBACK(set, mutex_acquired, mutex, on_mutex_acquired);
    SET_CALLBACK(set, mutex_released, mutex, on_mutex_released);
}

/* The locks of libtrace-gomp */

static void report_throttled(enum exclusion kind, const void *site)
{
    tprof_note("Some OpenMP locks were taken so often that only their calls and waits were "
               "recorded, and not who held them; --throttle off records all.");
    if (kind != EXCLUSION_LOCK) {
        /* The time stays 0, since other threads may go on recording the body. */
        struct spool_throttled body = {
            .region = construct_region(bodies[kind].name, site, bodies[kind].role)};

        tprof_define(SPOOL_THROTTLED, &body, sizeof body, NULL, 0);
    }
}

/* The thread's wait, which is its top frame, has lasted until `now`. */
static void record_use(struct omp_thread *self, enum exclusion kind, const void *lock,
                       const void *site, uint64_t now)
{
    const struct omp_frame *wait = frames_top(self);

    if (wait != NULL && wait->region != TPROF_NO_REGION &&
        throttle_note_use(self, site, wait->region, now - self->lock_asked_at, now))
        report_throttled(kind, wait->site);
    record_holding(self, kind, (uintptr_t)lock);
}

/* Returns the thread's state if it has a location, and the runtime is observed. */
static struct omp_thread *recorded_thread(void)
{
    struct omp_thread *self = runtime_is_observed() ? omp_thread() : NULL;

    return self != NULL && self->location != NULL ? self : NULL;
}

void tprof_omp_lock_taken(enum exclusion kind, const void *lock, const void *site)
{
    struct omp_thread *self = known_omp_thread;

    if (self != NULL && throttle_count_use(self, site)) {
        throttle_hold(self, lock);
        return;
    }
    self = tprof_is_paused() ? NULL : recorded_thread();
    if (self == NULL)
        return;
    self->lock_asked_at = tprof_stamp(self->location);
    construct_begin(self, waits[kind], construct_site(self, site));
    record_use(self, kind, lock, site, self->lock_asked_at);
}

void tprof_omp_lock_wait_begin(enum exclusion kind, const void *site)
{
    struct omp_thread *self = known_omp_thread;
    uint32_t earlier = self != NULL && !tprof_is_paused() ? throttle_take_uses(self, site) : 0;

    self = recorded_thread();
    if (self == NULL)
        return;
    self->lock_asked_at = tprof_stamp(self->location);
    construct_begin_counted(self, waits[kind], construct_site(self, site), earlier + 1);
}

void tprof_omp_lock_wait_end(enum exclusion kind, const void *lock, const void *site)
{
    struct omp_thread *self = recorded_thread();
    uint64_t now;

    if (self == NULL)
        return;
    now = tprof_stamp(self->location);
    if (throttle_applies(self, site)) {
        construct_end(self, FRAME_EXCLUSIVE);
        throttle_hold(self, lock);
    } else {
        record_use(self, kind, lock, site, now);
    }
}

void tprof_omp_lock_released(enum exclusion kind, const void *lock)
{
    if (known_omp_thread != NULL && !throttle_release(known_omp_thread, lock))
        record_released(kind, (uintptr_t)lock);
}
