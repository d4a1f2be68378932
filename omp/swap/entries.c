/* Wrappers of those libgomp entry points for which libomp's own versions are not enough. After a
 * swap they come before libomp's.
 *
 * Most only pass on the construct's site. libomp often does not know it, and a return address is
 * wrong after a tail call. But the function that GCC outlines for a construct starts at the
 * construct's pragma. */
#include "omp/gomp.h"
#include "omp/next.h"

#include <limits.h>

typedef void body_function(void *data);
typedef void copy_function(void *to, void *from);

/* A site is a return address, and so stands for the byte before it. */
#define START_OF(function) ((const char *)(function) + 1)

/* Defines a wrapper that calls libomp's `name`, and passes `site` to the first OMPT callback on
 * this thread. */
#define AT_SITE(name, site, parameters, ...)                                                       \
    TPROF_EXPORT void name parameters                                                              \
    {                                                                                              \
        tprof_omp_site = site;                                                                     \
        NEXT(name)(__VA_ARGS__);                                                                   \
        tprof_omp_site = NULL;                                                                     \
    }
#define VALUE_AT_SITE(type, name, site, parameters, ...)                                           \
    TPROF_EXPORT type name parameters                                                              \
    {                                                                                              \
        type result;                                                                               \
                                                                                                   \
        tprof_omp_site = site;                                                                     \
        result = NEXT(name)(__VA_ARGS__);                                                          \
        tprof_omp_site = NULL;                                                                     \
        return result;                                                                             \
    }

AT_SITE(GOMP_parallel, START_OF(body),
        (body_function * body, void *data, unsigned threads, unsigned flags), body, data, threads,
        flags)
AT_SITE(GOMP_parallel_sections, START_OF(body),
        (body_function * body, void *data, unsigned threads, unsigned count, unsigned flags), body,
        data, threads, count, flags)
VALUE_AT_SITE(unsigned, GOMP_parallel_reductions, START_OF(body),
              (body_function * body, void *data, unsigned threads, unsigned flags), body, data,
              threads, flags)

#define PARALLEL_LOOP(schedule)                                                                    \
    AT_SITE(GOMP_parallel_loop_##schedule, START_OF(body),                                         \
            (body_function * body, void *data, unsigned threads, long start, long end, long step,  \
             long chunk, unsigned flags),                                                          \
            body, data, threads, start, end, step, chunk, flags)
PARALLEL_LOOP(static)
PARALLEL_LOOP(dynamic)
PARALLEL_LOOP(guided)
PARALLEL_LOOP(nonmonotonic_dynamic)
PARALLEL_LOOP(nonmonotonic_guided)

/* With the schedule left to run time, GCC passes no chunk size. libomp expects one, and would take
 * whatever lies above the arguments for its flags. */
#define PARALLEL_RUNTIME_LOOP(schedule)                                                            \
    TPROF_EXPORT void GOMP_parallel_loop_##schedule(body_function *body, void *data,               \
                                                    unsigned threads, long start, long end,        \
                                                    long step, unsigned flags)                     \
    {                                                                                              \
        __typeof__(&GOMP_parallel_loop_dynamic) next =                                             \
            (void *)NEXT(GOMP_parallel_loop_##schedule);                                           \
                                                                                                   \
        tprof_omp_site = START_OF(body);                                                           \
        next(body, data, threads, start, end, step, flags, flags);                                 \
        tprof_omp_site = NULL;                                                                     \
    }
PARALLEL_RUNTIME_LOOP(runtime)
PARALLEL_RUNTIME_LOOP(nonmonotonic_runtime)
PARALLEL_RUNTIME_LOOP(maybe_nonmonotonic_runtime)

AT_SITE(GOMP_critical_name_start, CALLER, (void **name), name)
AT_SITE(GOMP_atomic_start, CALLER, (void), )
AT_SITE(GOMP_loop_end, CALLER, (void), )
VALUE_AT_SITE(unsigned, GOMP_sections_start, CALLER, (unsigned count), count)

/* libomp ignores the copy function of a task whose `if` is false, and runs it on the wrong data. */
TPROF_EXPORT void GOMP_task(body_function *body, void *data, copy_function *copy, long size,
                            long alignment, bool is_deferred, unsigned flags, void **depend,
                            int priority, void *detach)
{
    bool copies_here = copy != NULL && !is_deferred;
    char room[copies_here ? size + alignment : 1];

    if (copies_here) {
        void *aligned = room + -(uintptr_t)room % alignment;

        copy(aligned, data);
        data = aligned;
        copy = NULL;
    }
    tprof_omp_site = START_OF(body);
    NEXT(GOMP_task)
    (body, data, copy, size, alignment, is_deferred, flags, depend, priority, detach);
    tprof_omp_site = NULL;
}

/* libomp stores the first thread's return address in a place that any thread clears when it leaves
 * a critical section, so loops need their site too. The unsigned loops below call these with their
 * site already set. */
#define LOOP_START(schedule)                                                                       \
    VALUE_AT_SITE(bool, GOMP_loop_##schedule##_start, tprof_omp_site ?: CALLER,                    \
                  (long from, long to, long step, long size, long *first, long *end), from, to,    \
                  step, size, first, end)
#define RUNTIME_LOOP_START(schedule)                                                               \
    VALUE_AT_SITE(bool, GOMP_loop_##schedule##_start, tprof_omp_site ?: CALLER,                    \
                  (long from, long to, long step, long *first, long *end), from, to, step, first,  \
                  end)

/* libomp runs no iteration of an unsigned loop that counts down. So unsigned loops become signed
 * ones: flipping the top bit keeps the order of the values. */
#if LONG_MAX == LLONG_MAX
typedef unsigned long long counter;

struct signed_loop {
    long from, to, step;
};

static struct signed_loop to_signed(bool counts_up, counter from, counter to, counter step)
{
    struct signed_loop loop = {(long)from ^ LONG_MIN, (long)to ^ LONG_MIN, (long)step};
    bool is_empty = counts_up ? from >= to : from <= to;

    /* A step too long to be signed leaves room for one iteration. */
    if ((loop.step > 0) != counts_up) {
        loop.step = counts_up ? 1 : -1;
        loop.to = is_empty ? loop.from : loop.from + loop.step;
    }
    return loop;
}

static bool to_unsigned(bool has_work, const long chunk[2], counter *first, counter *end)
{
    tprof_omp_site = NULL;
    if (has_work) {
        *first = (counter)(chunk[0] ^ LONG_MIN);
        *end = (counter)(chunk[1] ^ LONG_MIN);
    }
    return has_work;
}

#define UNSIGNED_NEXT(schedule)                                                                    \
    bool GOMP_loop_##schedule##_next(long *first, long *end);                                      \
    TPROF_EXPORT bool GOMP_loop_ull_##schedule##_next(counter *first, counter *end)                \
    {                                                                                              \
        long chunk[2];                                                                             \
                                                                                                   \
        return to_unsigned(GOMP_loop_##schedule##_next(chunk, chunk + 1), chunk, first, end);      \
    }

#define UNSIGNED_LOOP(schedule)                                                                    \
    UNSIGNED_NEXT(schedule)                                                                        \
    TPROF_EXPORT bool GOMP_loop_ull_##schedule##_start(bool counts_up, counter from, counter to,   \
                                                       counter step, counter size, counter *first, \
                                                       counter *end)                               \
    {                                                                                              \
        struct signed_loop loop = to_signed(counts_up, from, to, step);                            \
        long chunk[2];                                                                             \
                                                                                                   \
        tprof_omp_site = CALLER;                                                                   \
        return to_unsigned(                                                                        \
            GOMP_loop_##schedule##_start(loop.from, loop.to, loop.step, size, chunk, chunk + 1),   \
            chunk, first, end);                                                                    \
    }

#define UNSIGNED_RUNTIME_LOOP(schedule)                                                            \
    UNSIGNED_NEXT(schedule)                                                                        \
    TPROF_EXPORT bool GOMP_loop_ull_##schedule##_start(bool counts_up, counter from, counter to,   \
                                                       counter step, counter *first, counter *end) \
    {                                                                                              \
        struct signed_loop loop = to_signed(counts_up, from, to, step);                            \
        long chunk[2];                                                                             \
                                                                                                   \
        tprof_omp_site = CALLER;                                                                   \
        return to_unsigned(                                                                        \
            GOMP_loop_##schedule##_start(loop.from, loop.to, loop.step, chunk, chunk + 1), chunk,  \
            first, end);                                                                           \
    }
#else
#define UNSIGNED_LOOP(schedule)
#define UNSIGNED_RUNTIME_LOOP(schedule)
#endif

/* Each of these defines the signed and the unsigned entry points of one schedule. */
#define LOOP(schedule) LOOP_START(schedule) UNSIGNED_LOOP(schedule)
#define RUNTIME_LOOP(schedule) RUNTIME_LOOP_START(schedule) UNSIGNED_RUNTIME_LOOP(schedule)
LOOP(static)
LOOP(dynamic)
LOOP(guided)
LOOP(nonmonotonic_dynamic)
LOOP(nonmonotonic_guided)
LOOP(ordered_static)
LOOP(ordered_dynamic)
LOOP(ordered_guided)
RUNTIME_LOOP(runtime)
RUNTIME_LOOP(nonmonotonic_runtime)
RUNTIME_LOOP(maybe_nonmonotonic_runtime)
RUNTIME_LOOP(ordered_runtime)
