/* Serves critical sections, atomic updates and the lock routines after the swap.
 *
 * libomp's locks are handed on in the order of arrival, which makes a busy one ten to a hundred
 * times as slow as libgomp's. libomp also allocates each lock, and crashes on one that was never
 * initialised. As in libgomp, these locks lie in the program's variable, and work if that is
 * merely zero. */
#include "omp/gomp.h"
#include "omp/next.h"
#include "omp/swap/waiting.h"

static void acquire(enum exclusion kind, mutex_word *mutex, uint32_t holder, const void *site)
{
    if (mutex_try(mutex, holder)) {
        tprof_omp_lock_taken(kind, mutex, site);
        return;
    }
    tprof_omp_lock_wait_begin(kind, site);
    tprof_mutex_wait(mutex, holder);
    tprof_omp_lock_wait_end(kind, mutex, site);
}

static bool try_lock(mutex_word *mutex, uint32_t holder, const void *site)
{
    if (!mutex_try(mutex, holder))
        return false;
    tprof_omp_lock_taken(EXCLUSION_LOCK, mutex, site);
    return true;
}

static void release(enum exclusion kind, mutex_word *mutex)
{
    tprof_mutex_release(mutex);
    tprof_omp_lock_released(kind, mutex);
}

static struct {
    _Alignas(64) mutex_word mutex;
} unnamed_critical, atomic_update;

#define CONSTRUCT(name, kind, parameters, mutex)                                                   \
    TPROF_EXPORT void name##_start parameters                                                      \
    {                                                                                              \
        acquire(kind, mutex, ANY_HOLDER, CALLER);                                                  \
    }                                                                                              \
    TPROF_EXPORT void name##_end parameters                                                        \
    {                                                                                              \
        release(kind, mutex);                                                                      \
    }
CONSTRUCT(GOMP_critical, EXCLUSION_CRITICAL, (void), &unnamed_critical.mutex)
/* GCC makes a zeroed variable of a pointer's size for each name. */
CONSTRUCT(GOMP_critical_name, EXCLUSION_CRITICAL, (mutex_word * name), name)
CONSTRUCT(GOMP_atomic, EXCLUSION_ATOMIC, (void), &atomic_update.mutex)

/* `suffix` is empty for the C names, and an underscore for the Fortran names. */
#define SIMPLE_LOCKS(suffix)                                                                       \
    TPROF_EXPORT void omp_init_lock##suffix(mutex_word *lock)                                      \
    {                                                                                              \
        atomic_init(lock, 0);                                                                      \
    }                                                                                              \
    TPROF_EXPORT void omp_destroy_lock##suffix(mutex_word *lock)                                   \
    {                                                                                              \
        (void)lock;                                                                                \
    }                                                                                              \
    TPROF_EXPORT void omp_set_lock##suffix(mutex_word *lock)                                       \
    {                                                                                              \
        acquire(EXCLUSION_LOCK, lock, ANY_HOLDER, CALLER);                                         \
    }                                                                                              \
    TPROF_EXPORT int omp_test_lock##suffix(mutex_word *lock)                                       \
    {                                                                                              \
        return try_lock(lock, ANY_HOLDER, CALLER);                                                 \
    }                                                                                              \
    TPROF_EXPORT void omp_unset_lock##suffix(mutex_word *lock)                                     \
    {                                                                                              \
        release(EXCLUSION_LOCK, lock);                                                             \
    }
SIMPLE_LOCKS()
SIMPLE_LOCKS(_)

/* It fits in the eight bytes that a Fortran program has for it. */
struct nested_lock {
    mutex_word mutex;
    int32_t depth;
};

static uint32_t this_holder(void)
{
    static _Atomic uint32_t threads;
    static TPROF_THREAD_LOCAL uint32_t holder;

    if (holder == 0)
        holder = 2 * (atomic_fetch_add(&threads, 1) % INT32_MAX + 1);
    return holder;
}

#define NESTED_LOCKS(suffix)                                                                       \
    TPROF_EXPORT void omp_init_nest_lock##suffix(struct nested_lock *lock)                         \
    {                                                                                              \
        *lock = (struct nested_lock){0};                                                           \
    }                                                                                              \
    TPROF_EXPORT void omp_destroy_nest_lock##suffix(struct nested_lock *lock)                      \
    {                                                                                              \
        (void)lock;                                                                                \
    }                                                                                              \
    TPROF_EXPORT void omp_set_nest_lock##suffix(struct nested_lock *lock)                          \
    {                                                                                              \
        if (mutex_holder(&lock->mutex) != this_holder())                                           \
            acquire(EXCLUSION_LOCK, &lock->mutex, this_holder(), CALLER);                          \
        lock->depth++;                                                                             \
    }                                                                                              \
    TPROF_EXPORT int omp_test_nest_lock##suffix(struct nested_lock *lock)                          \
    {                                                                                              \
        bool is_held = mutex_holder(&lock->mutex) == this_holder() ||                              \
                       try_lock(&lock->mutex, this_holder(), CALLER);                              \
                                                                                                   \
        return is_held ? ++lock->depth : 0;                                                        \
    }                                                                                              \
    TPROF_EXPORT void omp_unset_nest_lock##suffix(struct nested_lock *lock)                        \
    {                                                                                              \
        if (--lock->depth == 0)                                                                    \
            release(EXCLUSION_LOCK, &lock->mutex);                                                 \
    }
NESTED_LOCKS()
NESTED_LOCKS(_)
