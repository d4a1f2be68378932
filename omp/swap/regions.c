/* libgomp's entry points for parallel regions. They give each team what it needs to share work. */
#include "omp/swap/last_thread.h"
#include "omp/swap/roots.h"
#include "omp/swap/work.h"

#include <stdlib.h>

static TPROF_THREAD_LOCAL bool is_worker;

struct region {
    uintptr_t reductions; /* GOMP_parallel_reductions looks for these in the data's first word */
    body_function *body;
    void *data;
    const struct work_plan *combined; /* the work that is part of the construct, or NULL */
    void *own_root;     /* of the forking thread, if it uses another for this region */
    const bool *forker; /* that thread's `is_worker`, whose address tells it from the others */
    struct team_loops loops;
};

static void begin_region(struct region *region, body_function *body, void *data,
                         const struct work_plan *combined)
{
    region->body = body;
    region->data = data;
    region->combined = combined;
    team_loops_init(&region->loops);
    region->own_root = roots_enter();
    region->forker = &is_worker;
}

static void end_region(struct region *region)
{
    roots_leave(region->own_root);
    team_loops_free(&region->loops);
}

static void begin_share(struct share *share, struct region *region)
{
    *share = (struct share){.member.team = &region->loops, .outer = innermost_share};
    innermost_share = share;
    if (region->combined != NULL)
        begin_work(region->combined, START_OF(region->body));
}

static void run_share(void *data)
{
    struct region *region = data;
    struct share share;

    if (!is_worker && region->forker != &is_worker) {
        is_worker = true;
        last_thread_count_worker();
    }
    begin_share(&share, region);
    region->body(region->data);
    innermost_share = share.outer;
}

void GOMP_parallel(body_function *body, void *data, unsigned threads, unsigned flags);

static void run_region(body_function *body, void *data, unsigned threads, unsigned flags,
                       const struct work_plan *combined)
{
    struct region region;

    begin_region(&region, body, data, combined);
    AT_SITE(START_OF(body), NEXT(GOMP_parallel)(run_share, &region, threads, flags));
    end_region(&region);
}

TPROF_EXPORT void GOMP_parallel(body_function *body, void *data, unsigned threads, unsigned flags)
{
    run_region(body, data, threads, flags, NULL);
}

TPROF_EXPORT void GOMP_parallel_sections(body_function *body, void *data, unsigned threads,
                                         unsigned count, unsigned flags)
{
    run_region(body, data, threads, flags, SECTIONS_PLAN(count));
}

TPROF_EXPORT unsigned GOMP_parallel_reductions(body_function *body, void *data, unsigned threads,
                                               unsigned flags)
{
    struct region region = {.reductions = *(const uintptr_t *)data};

    begin_region(&region, body, data, NULL);
    AT_SITE(START_OF(body),
            threads = NEXT(GOMP_parallel_reductions)(run_share, &region, threads, flags));
    end_region(&region);
    return threads;
}

#define PARALLEL_LOOP(name, schedule, size, SIZE_PARAMETER)                                        \
    TPROF_EXPORT void GOMP_parallel_loop_##name(body_function *body, void *data, unsigned threads, \
                                                long from, long to, long step,                     \
                                                SIZE_PARAMETER(long) unsigned flags)               \
    {                                                                                              \
        run_region(body, data, threads, flags,                                                     \
                   LOOP_PLAN(signed_iterations(from, to, step), size, schedule, false));           \
    }
PARALLEL_LOOP(static, SCHEDULE_STATIC, size, WITH_SIZE)
PARALLEL_LOOP(dynamic, SCHEDULE_DYNAMIC, size, WITH_SIZE)
PARALLEL_LOOP(guided, SCHEDULE_GUIDED, size, WITH_SIZE)
PARALLEL_LOOP(nonmonotonic_dynamic, SCHEDULE_DYNAMIC, size, WITH_SIZE)
PARALLEL_LOOP(nonmonotonic_guided, SCHEDULE_GUIDED, size, WITH_SIZE)
PARALLEL_LOOP(runtime, SCHEDULE_RUNTIME, 0, WITHOUT_SIZE)
PARALLEL_LOOP(nonmonotonic_runtime, SCHEDULE_RUNTIME, 0, WITHOUT_SIZE)
PARALLEL_LOOP(maybe_nonmonotonic_runtime, SCHEDULE_RUNTIME, 0, WITHOUT_SIZE)

/* Code from GCC before 4.9 starts a region, calls the body itself, and then ends the region. */

struct open_region {
    struct share primary; /* first, so that a pointer to one is a pointer to the other */
    struct work_plan combined;
    struct region region;
};

void GOMP_parallel_start(body_function *body, void *data, unsigned threads);

static void open_region(body_function *body, void *data, unsigned threads,
                        const struct work_plan *combined)
{
    struct open_region *open = allocate_or_exit(sizeof *open);

    if (combined != NULL)
        open->combined = *combined;
    begin_region(&open->region, body, data, combined != NULL ? &open->combined : NULL);
    AT_SITE(START_OF(body), NEXT(GOMP_parallel_start)(run_share, &open->region, threads));
    begin_share(&open->primary, &open->region);
}

TPROF_EXPORT void GOMP_parallel_start(body_function *body, void *data, unsigned threads)
{
    open_region(body, data, threads, NULL);
}

TPROF_EXPORT void GOMP_parallel_sections_start(body_function *body, void *data, unsigned threads,
                                               unsigned count)
{
    open_region(body, data, threads, SECTIONS_PLAN(count));
}

TPROF_EXPORT void GOMP_parallel_loop_runtime_start(body_function *body, void *data,
                                                   unsigned threads, long from, long to, long step)
{
    open_region(body, data, threads,
                LOOP_PLAN(signed_iterations(from, to, step), 0, SCHEDULE_RUNTIME, false));
}

#define PARALLEL_LOOP_START(name, schedule)                                                        \
    TPROF_EXPORT void GOMP_parallel_loop_##name##_start(body_function *body, void *data,           \
                                                        unsigned threads, long from, long to,      \
                                                        long step, long size)                      \
    {                                                                                              \
        open_region(body, data, threads,                                                           \
                    LOOP_PLAN(signed_iterations(from, to, step), size, schedule, false));          \
    }
PARALLEL_LOOP_START(static, SCHEDULE_STATIC)
PARALLEL_LOOP_START(dynamic, SCHEDULE_DYNAMIC)
PARALLEL_LOOP_START(guided, SCHEDULE_GUIDED)

TPROF_EXPORT void GOMP_parallel_end(void)
{
    struct open_region *open = (struct open_region *)innermost_share;

    innermost_share = open->primary.outer;
    NEXT(GOMP_parallel_end)();
    end_region(&open->region);
    free(open);
}
