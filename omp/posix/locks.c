/* The wrappers of libtrace-locks, which `--collect locks` loads. They record how long threads are
 * blocked, and which thread holds a mutex. */
#include "omp/locks.h"
#include "omp/next.h"
#include "omp/posix/call.h"
#include "omp/runtime.h"

#include <errno.h>
#include <pthread.h>

/* The OpenMP runtime puts its idle workers to sleep with these calls. Those are not the program's
 * waits, so they are not recorded. */
static struct tprof_thread *thread_for(const void *site)
{
    return tprof_omp_is_runtime(site) ? NULL : program_thread(TPROF_COLLECT_LOCKS);
}

/* A robust mutex is also acquired with EOWNERDEAD. */
static bool has_acquired(int error)
{
    return error == 0 || error == EOWNERDEAD;
}

static void end_wait(struct posix_call call, const pthread_mutex_t *acquired)
{
    if (call.region == TPROF_NO_REGION)
        return;
    tprof_stamp(call.thread);
    if (acquired != NULL)
        record_acquire(call.thread, TPROF_PARADIGM_PTHREAD, (uintptr_t)acquired);
    call_leave(call);
}

/* `released` and `acquired` are the mutex that the call gives up and the one that it returns with,
 * or NULL. The second may depend on `error`. */
#define WAIT(name, released, acquired, parameters, ...)                                            \
    TPROF_EXPORT int name parameters                                                               \
    {                                                                                              \
        static struct wrapped_function function = {#name, TPROF_ROLE_WRAPPER, 0};                  \
        struct posix_call call = call_begin(thread_for(CALLER), &function, CALLER);                \
        const void *given_up = released;                                                           \
        int error;                                                                                 \
                                                                                                   \
        if (call.region != TPROF_NO_REGION && given_up != NULL)                                    \
            record_release(call.thread, TPROF_PARADIGM_PTHREAD, (uintptr_t)given_up);              \
        error = NEXT(name)(__VA_ARGS__);                                                           \
        end_wait(call, acquired);                                                                  \
        return error;                                                                              \
    }
#define MUTEX_WAIT(name, parameters, ...)                                                          \
    WAIT(name, NULL, has_acquired(error) ? mutex : NULL, parameters, __VA_ARGS__)
#define CONDITION_WAIT(name, parameters, ...)                                                      \
    WAIT(name, mutex, has_acquired(error) || error == ETIMEDOUT ? mutex : NULL, parameters,        \
         __VA_ARGS__)
#define PLAIN_WAIT(name, parameters, ...) WAIT(name, NULL, NULL, parameters, __VA_ARGS__)

typedef const struct timespec *deadline;

MUTEX_WAIT(pthread_mutex_lock, (pthread_mutex_t * mutex), mutex)
MUTEX_WAIT(pthread_mutex_timedlock, (pthread_mutex_t * mutex, deadline limit), mutex, limit)

CONDITION_WAIT(pthread_cond_wait, (pthread_cond_t * condition, pthread_mutex_t *mutex), condition,
               mutex)
CONDITION_WAIT(pthread_cond_timedwait,
               (pthread_cond_t * condition, pthread_mutex_t *mutex, deadline limit), condition,
               mutex, limit)

#if __GLIBC_PREREQ(2, 30)
MUTEX_WAIT(pthread_mutex_clocklock, (pthread_mutex_t * mutex, clockid_t clock, deadline limit),
           mutex, clock, limit)
CONDITION_WAIT(pthread_cond_clockwait,
               (pthread_cond_t * condition, pthread_mutex_t *mutex, clockid_t clock,
                deadline limit),
               condition, mutex, clock, limit)
#endif

PLAIN_WAIT(pthread_barrier_wait, (pthread_barrier_t * barrier), barrier)
/* OTF2's lock records cannot describe several holders, so only the wait is recorded. */
PLAIN_WAIT(pthread_rwlock_rdlock, (pthread_rwlock_t * lock), lock)
PLAIN_WAIT(pthread_rwlock_wrlock, (pthread_rwlock_t * lock), lock)

/* The two wrappers below never wait, so they have no region. */

static struct tprof_thread *stamped_thread(const void *site)
{
    struct tprof_thread *thread = thread_for(site);

    if (thread == NULL || tprof_is_paused())
        return NULL;
    tprof_stamp(thread);
    return thread;
}

TPROF_EXPORT int pthread_mutex_trylock(pthread_mutex_t *mutex)
{
    int error = NEXT(pthread_mutex_trylock)(mutex);
    struct tprof_thread *thread = has_acquired(error) ? stamped_thread(CALLER) : NULL;

    if (thread != NULL)
        record_acquire(thread, TPROF_PARADIGM_PTHREAD, (uintptr_t)mutex);
    return error;
}

TPROF_EXPORT int pthread_mutex_unlock(pthread_mutex_t *mutex)
{
    struct tprof_thread *thread = stamped_thread(CALLER);
    int error = NEXT(pthread_mutex_unlock)(mutex);

    if (thread != NULL && error == 0)
        record_release(thread, TPROF_PARADIGM_PTHREAD, (uintptr_t)mutex);
    return error;
}
