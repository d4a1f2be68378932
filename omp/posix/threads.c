/* The wrappers that create and join threads. Their records are written during a pause too, so that
 * each has its partner. */
#include "common/format/threads.h"
#include "omp/next.h"
#include "omp/posix/call.h"
#include "omp/posix/registry.h"
#include "omp/runtime.h"

#include <threads.h>

static void record_number(struct tprof_thread *thread, uint16_t kind, uint64_t number)
{
    tprof_record(thread, kind, &(struct threads_number){number}, sizeof(struct threads_number));
}

static void record_begin(struct tprof_thread *thread, uint64_t number)
{
    uint64_t now = tprof_stamp(thread), since = tprof_predecessor_end(thread);
    struct threads_begin begin = {number, now > since ? now - since : 0};

    tprof_record(thread, THREADS_BEGIN, &begin, since != 0 ? sizeof begin : sizeof begin.number);
}

static struct thread_start begin_thread(struct thread_entry *entry)
{
    tprof_set_thread_starting(true);

    struct thread_start start = registry_arrive(entry, &(pthread_t){pthread_self()});
    struct tprof_thread *thread = start.is_hidden ? NULL : tprof_thread();

    if (start.is_hidden)
        tprof_hold();
    if (start.is_of_mpi)
        tprof_mpi_context = TPROF_IN_MPI;
    if (thread != NULL && start.is_recorded)
        record_begin(thread, start.number);
    tprof_set_thread_starting(false);
    return start;
}

/* Closes the calls that pthread_exit or a cancellation has cut off, so that the thread's
 * destructors do not appear inside them. */
static void close_unwound_calls(void *frame)
{
    tprof_caught(frame);
}

static void *run_posix_thread(void *entry)
{
    struct thread_start start = begin_thread(entry);
    void *result;

    pthread_cleanup_push(close_unwound_calls, __builtin_frame_address(0));
    result = ((void *(*)(void *))start.routine)(start.argument);
    pthread_cleanup_pop(0);
    return result;
}

static int run_c11_thread(void *entry)
{
    struct thread_start start = begin_thread(entry);
    int result;

    pthread_cleanup_push(close_unwound_calls, __builtin_frame_address(0));
    result = ((thrd_start_t)start.routine)(start.argument);
    pthread_cleanup_pop(0);
    return result;
}

struct thread_creation {
    struct thread_start start;
    struct thread_entry *entry; /* NULL if the thread starts without a wrapper */
    struct posix_call call;
};

/* The threads that MPI and tprof create are hidden, because they would distort every mean over
 * threads. So are the threads that those create. */
static bool creates_hidden_threads(void)
{
    if (tprof_mpi_context != TPROF_OUTSIDE_MPI || !tprof_hold())
        return true;
    tprof_release();
    return false;
}

/* Samples and counters start when a thread gets its location. */
static bool measures_every_thread(void)
{
    return tprof_collects(TPROF_COLLECT_SAMPLES) || tprof_settings()->counters != NULL;
}

static struct thread_creation begin_creation(struct wrapped_function *function, void *routine,
                                             void *argument, const void *site)
{
    struct thread_creation creation = {.start = {.routine = routine, .argument = argument}};
    struct tprof_thread *thread = NULL;

    if (!creates_hidden_threads())
        tprof_before_new_thread();
    /* OpenMP's workers are recorded as members of their teams instead. */
    if (tprof_omp_is_runtime(routine))
        return creation;
    creation.start.is_hidden = creates_hidden_threads();
    creation.start.is_of_mpi = tprof_mpi_context != TPROF_OUTSIDE_MPI;
    if (!creation.start.is_hidden) {
        runtime_check_thread(routine);
        thread = program_thread(TPROF_COLLECT_THREADS);
        if (thread == NULL && !measures_every_thread())
            return creation;
    }
    creation.start.is_recorded = thread != NULL;
    creation.entry = registry_prepare(&creation.start);
    if (creation.entry != NULL)
        creation.call = call_begin(thread, function, site);
    return creation;
}

/* `handle` is NULL after a failure. The record of the creation has the time of the call's entry, so
 * that it comes before the new thread's first record. */
static void end_creation(const struct thread_creation *creation, const pthread_t *handle)
{
    if (handle != NULL)
        registry_arrive(creation->entry, handle);
    else
        registry_cancel(creation->entry);
    if (creation->call.thread == NULL)
        return;
    if (handle != NULL)
        record_number(creation->call.thread, THREADS_CREATE, creation->start.number);
    tprof_stamp(creation->call.thread);
    call_leave(creation->call);
}

TPROF_EXPORT int pthread_create(pthread_t *handle, const pthread_attr_t *attributes,
                                void *(*routine)(void *), void *argument)
{
    static struct wrapped_function function = {"pthread_create", TPROF_ROLE_THREAD_CREATE, 0};
    struct thread_creation creation = begin_creation(&function, routine, argument, CALLER);
    int error;

    if (creation.entry == NULL)
        return NEXT(pthread_create)(handle, attributes, routine, argument);
    error = NEXT(pthread_create)(handle, attributes, run_posix_thread, creation.entry);
    end_creation(&creation, error == 0 ? handle : NULL);
    return error;
}

TPROF_EXPORT int thrd_create(thrd_t *handle, thrd_start_t routine, void *argument)
{
    static struct wrapped_function function = {"thrd_create", TPROF_ROLE_THREAD_CREATE, 0};
    struct thread_creation creation = begin_creation(&function, routine, argument, CALLER);
    int status;

    if (creation.entry == NULL)
        return NEXT(thrd_create)(handle, routine, argument);
    status = NEXT(thrd_create)(handle, run_c11_thread, creation.entry);
    end_creation(&creation, status == thrd_success ? handle : NULL);
    return status;
}

struct thread_join {
    pthread_t handle;
    uint64_t number;
    struct posix_call call;
};

static struct thread_join begin_join(struct wrapped_function *function, pthread_t handle,
                                     const void *site)
{
    struct thread_join join = {handle, tprof_omp_is_runtime(site) ? 0 : registry_find(handle), {0}};

    if (join.number != 0)
        join.call = call_begin(program_thread(TPROF_COLLECT_THREADS), function, site);
    return join;
}

static void define_joined(struct threads_number joined)
{
    if (!tprof_is_over_room())
        tprof_define(THREADS_JOINED, &joined, sizeof joined, NULL, 0);
    else if (registry_note_late_join())
        tprof_define(THREADS_ANY_JOINED, NULL, 0, NULL, 0);
}

static void end_join(const struct thread_join *join, bool succeeded)
{
    if (succeeded && join->number != 0)
        registry_remove(join->handle, join->number);
    if (join->call.thread == NULL)
        return;
    tprof_stamp(join->call.thread);
    if (succeeded) {
        define_joined((struct threads_number){join->number});
        record_number(join->call.thread, THREADS_WAIT, join->number);
    }
    call_leave(join->call);
}

/* Each of these takes the handle first, and returns 0 once it has joined. */
#define JOIN(name, parameters, ...)                                                                \
    TPROF_EXPORT int name parameters                                                               \
    {                                                                                              \
        static struct wrapped_function function = {#name, TPROF_ROLE_THREAD_WAIT, 0};              \
        struct thread_join join = begin_join(&function, handle, CALLER);                           \
        int error = NEXT(name)(__VA_ARGS__);                                                       \
                                                                                                   \
        end_join(&join, error == 0);                                                               \
        return error;                                                                              \
    }

JOIN(pthread_join, (pthread_t handle, void **result), handle, result)
JOIN(pthread_tryjoin_np, (pthread_t handle, void **result), handle, result)
JOIN(pthread_timedjoin_np, (pthread_t handle, void **result, const struct timespec *limit), handle,
     result, limit)
JOIN(pthread_clockjoin_np,
     (pthread_t handle, void **result, clockid_t clock, const struct timespec *limit), handle,
     result, clock, limit)
JOIN(thrd_join, (thrd_t handle, int *result), handle, result)
