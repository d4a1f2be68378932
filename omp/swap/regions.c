/* libgomp's entry points for parallel regions. They give each team what it needs to share work. */
#include "omp/swap/work.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

/* libomp's state for one of the program's own threads is called a root. libomp frees it when the
 * thread ends, together with the memory of the thread's tasks. But the workers that ran those tasks
 * still list that memory for reuse, and later write to it and to the root. So a root that has
 * forked is never freed. When its thread ends it becomes a spare, with its workers, and serves the
 * regions of the next thread that forks. */

struct root {
    void *handle; /* the value of libomp's key on the thread that uses this root */
    struct root *next_spare;
};

/* What a thread can set for the teams that it forks. */
struct controls {
    int threads, is_dynamic, levels, device, chunk_size;
    unsigned schedule;
};

int omp_get_level(void);
int omp_get_max_threads(void);
int omp_get_dynamic(void);
int omp_get_max_active_levels(void);
int omp_get_default_device(void);
void omp_get_schedule(unsigned *kind, int *chunk_size);
void omp_set_num_threads(int threads);
void omp_set_dynamic(int is_dynamic);
void omp_set_max_active_levels(int levels);
void omp_set_default_device(int device);
void omp_set_schedule(unsigned kind, int chunk_size);
int omp_get_place_num(void);
int omp_get_place_num_procs(int place);
void omp_get_place_proc_ids(int place, int *processors);

static pthread_key_t root_key, libomp_key;
static bool has_keys;
static struct root *spares;
static mutex_word spares_mutex;

static void lock_spares(void)
{
    if (!mutex_try(&spares_mutex, ANY_HOLDER))
        tprof_mutex_wait(&spares_mutex, ANY_HOLDER);
}

/* This runs before libomp's destructor, which frees the root that it finds in its key. */
static void give_up_root(void *held)
{
    struct root *root = held;

    lock_spares();
    if (pthread_getspecific(libomp_key) == root->handle)
        pthread_setspecific(libomp_key, NULL);
    root->next_spare = spares;
    spares = root;
    tprof_mutex_release(&spares_mutex);
}

/* glibc hands out the lowest free key, and runs destructors in the order of their keys. So libomp
 * gets the key that is deleted here. */
void roots_prepare(void)
{
    if (has_keys)
        pthread_key_delete(root_key);
    spares = NULL;
    spares_mutex = 0;
    has_keys = pthread_key_create(&root_key, give_up_root) == 0 &&
               pthread_key_create(&libomp_key, NULL) == 0 && pthread_key_delete(libomp_key) == 0;
}

void roots_confirm(void)
{
    has_keys = has_keys && pthread_getspecific(libomp_key) != NULL;
}

static struct controls get_controls(void)
{
    struct controls controls = {.threads = omp_get_max_threads(),
                                .is_dynamic = omp_get_dynamic(),
                                .levels = omp_get_max_active_levels(),
                                .device = omp_get_default_device()};

    omp_get_schedule(&controls.schedule, &controls.chunk_size);
    return controls;
}

static void set_controls(const struct controls *controls)
{
    /* This call would dismiss the workers beyond that number. */
    if (controls->threads != omp_get_max_threads())
        omp_set_num_threads(controls->threads);
    omp_set_dynamic(controls->is_dynamic);
    omp_set_max_active_levels(controls->levels);
    omp_set_default_device(controls->device);
    omp_set_schedule(controls->schedule, controls->chunk_size);
}

/* libomp places the workers around the place of the root, and believes its thread to be there. */
static void move_to_place(int place)
{
    int count = omp_get_place_num_procs(place);
    int processors[count + 1];
    cpu_set_t all;

    omp_get_place_proc_ids(place, processors);
    CPU_ZERO(&all);
    for (int i = 0; i < count; i++)
        CPU_SET(processors[i], &all);
    sched_setaffinity(0, sizeof all, &all);
}

/* Returns a spare, or else the thread's own root. */
static struct root *take_root(void *own)
{
    int saved_errno = errno;
    struct root *root;

    lock_spares();
    root = spares;
    if (root != NULL)
        spares = root->next_spare;
    tprof_mutex_release(&spares_mutex);
    if (root == NULL) {
        root = allocate_or_exit(sizeof *root);
        root->handle = own;
    } else if (omp_get_place_num() >= 0) {
        /* That call has made libomp bind the thread for its own root, which it does only once. */
        pthread_setspecific(libomp_key, root->handle);
        move_to_place(omp_get_place_num());
        pthread_setspecific(libomp_key, own);
    }
    pthread_setspecific(root_key, root);
    errno = saved_errno;
    return root;
}

/* Call this before a fork. If the thread changes roots, it returns the handle of its own. That one
 * still serves between regions, since the thread may be in a task there. */
static void *enter_lasting_root(void)
{
    void *own = has_keys && omp_get_level() == 0 ? pthread_getspecific(libomp_key) : NULL;

    if (own == NULL)
        return NULL;

    const struct root *root = pthread_getspecific(root_key) ?: take_root(own);

    if (root->handle == own)
        return NULL;

    struct controls controls = get_controls();

    pthread_setspecific(libomp_key, root->handle);
    set_controls(&controls);
    return own;
}

struct region {
    uintptr_t reductions; /* GOMP_parallel_reductions looks for these in the data's first word */
    body_function *body;
    void *data;
    const struct work_plan *combined; /* the work that is part of the construct, or NULL */
    struct team_loops loops;
    void *own_root; /* of the forking thread, if it uses another for this region */
};

static void begin_region(struct region *region, body_function *body, void *data,
                         const struct work_plan *combined)
{
    region->body = body;
    region->data = data;
    region->combined = combined;
    team_loops_init(&region->loops);
    region->own_root = enter_lasting_root();
}

static void end_region(struct region *region)
{
    if (region->own_root != NULL)
        pthread_setspecific(libomp_key, region->own_root);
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
