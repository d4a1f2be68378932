/* libgomp's entry points for tasks, where libomp's own versions are not enough. */
#include "omp/swap/dependences.h"
#include "omp/swap/entries.h"
#include "omp/swap/iterations.h"

#include <string.h>

typedef void copy_function(void *to, void *from);

/* The flags that GCC passes for a task or a taskloop. */
enum {
    FLAG_UNTIED = 1 << 0,
    FLAG_FINAL = 1 << 1,
    FLAG_DEPEND = 1 << 3,
    FLAG_COUNTS_UP = 1 << 8,
    FLAG_GRAINSIZE = 1 << 9,
    FLAG_IF = 1 << 10,
    FLAG_NOGROUP = 1 << 11,
    FLAG_REDUCTION = 1 << 12,
    FLAG_STRICT = 1 << 14,
};

int omp_get_num_threads(void);
void GOMP_taskgroup_start(void);
void GOMP_taskgroup_end(void);
void GOMP_taskgroup_reduction_register(uintptr_t *reductions);

TPROF_EXPORT void GOMP_task(body_function *body, void *data, copy_function *copy, long size,
                            long alignment, bool is_deferred, unsigned flags, void **depend,
                            int priority, void *detach);

static void do_nothing(void *unused)
{
    (void)unused;
}

/* When libomp waits for dependences itself, other threads go on writing to the stack of that call
 * after it has returned. So an empty task has the dependences, and a taskgroup waits for it. */
static void await_dependences(void *const *depend, const void *site)
{
    size_t count = dependences_count(depend);
    void *plain[PLAIN_LIST_HEAD + count];

    if (count == 0)
        return;
    dependences_make_plain(depend, plain);
    GOMP_taskgroup_start();
    AS_STAND_IN(NEXT(GOMP_task)(do_nothing, NULL, NULL, 0, 1, true, FLAG_DEPEND, plain, 0, NULL));
    AS_STAND_IN(AT_SITE(site, GOMP_taskgroup_end()));
}

TPROF_EXPORT void GOMP_taskwait_depend(void **depend)
{
    await_dependences(depend, CALLER);
}

void GOMP_task(body_function *body, void *data, copy_function *copy, long size, long alignment,
               bool is_deferred, unsigned flags, void **depend, int priority, void *detach)
{
    /* libomp ignores the copy function of a task whose `if` is false, and runs it on the wrong
     * data. */
    bool copies_here = copy != NULL && !is_deferred;
    size_t count = is_deferred && flags & FLAG_DEPEND ? dependences_count(depend) : 0;
    char room[copies_here ? size + alignment : 1];
    void *plain[PLAIN_LIST_HEAD + count];

    if (!is_deferred && flags & FLAG_DEPEND)
        await_dependences(depend, START_OF(body));
    if (count > 0)
        dependences_make_plain(depend, plain);
    else
        flags &= ~FLAG_DEPEND;
    if (copies_here) {
        void *aligned = room + -(uintptr_t)room % alignment;

        copy(aligned, data);
        data = aligned;
        copy = NULL;
    }
    AT_SITE(START_OF(body), NEXT(GOMP_task)(body, data, copy, size, alignment, is_deferred, flags,
                                            plain, priority, detach));
}

/* A taskloop becomes plain tasks. libomp would run an empty loop without end, and damage
 * firstprivate objects. */

struct taskloop {
    body_function *body;
    void *data; /* starts with room for a task's two bounds, and then points to the reductions */
    copy_function *copy;
    long size, alignment;
    unsigned flags;
    unsigned long clause; /* the argument of grainsize or num_tasks, or 0 */
    struct iterations iterations;
    bool is_signed;
    struct chunk chunk; /* of the task that is being created */
};

static void copy_with_bounds(void *to, void *from)
{
    const struct taskloop *loop = from;
    counter bounds[] = {iteration_value(&loop->iterations, loop->chunk.first),
                        iteration_value(&loop->iterations, loop->chunk.end)};

    if (loop->copy != NULL)
        loop->copy(to, loop->data);
    else
        memcpy(to, loop->data, loop->size);
    if (loop->is_signed)
        memcpy(to, (long[]){(long)bounds[0], (long)bounds[1]}, 2 * sizeof(long));
    else
        memcpy(to, bounds, sizeof bounds);
}

static bool has_fixed_size(const struct taskloop *loop)
{
    return loop->flags & FLAG_GRAINSIZE && loop->flags & FLAG_STRICT;
}

/* Returns as many tasks as libgomp would create. The loop must not be empty. */
static uint64_t count_tasks(const struct taskloop *loop)
{
    uint64_t count = loop->iterations.count;
    uint64_t tasks = loop->clause;

    if (loop->clause == 0)
        tasks = omp_get_num_threads();
    else if (has_fixed_size(loop))
        tasks = (count - 1) / loop->clause + 1;
    else if (loop->flags & FLAG_GRAINSIZE)
        tasks = count > loop->clause ? count / loop->clause : 1;
    return tasks < count ? tasks : count;
}

static void create_tasks(struct taskloop *loop)
{
    tprof_omp_work_begin(WORK_TASKLOOP, START_OF(loop->body));
    for (uint64_t i = 0, tasks = count_tasks(loop); i < tasks; i++) {
        loop->chunk = has_fixed_size(loop)
                          ? (struct chunk){i * loop->clause, (i + 1) * loop->clause}
                          : equal_part(loop->iterations.count, tasks, i);
        GOMP_task(loop->body, loop, copy_with_bounds, loop->size, loop->alignment,
                  loop->flags & FLAG_IF, loop->flags & (FLAG_UNTIED | FLAG_FINAL), NULL, 0, NULL);
    }
    tprof_omp_work_end(WORK_TASKLOOP);
}

static void run_taskloop(struct taskloop *loop)
{
    bool is_group = !(loop->flags & FLAG_NOGROUP);
    size_t bounds_size = 2 * (loop->is_signed ? sizeof(long) : sizeof(counter));

    if (is_group)
        GOMP_taskgroup_start();
    if (is_group && loop->flags & FLAG_REDUCTION)
        GOMP_taskgroup_reduction_register(*(uintptr_t **)((char *)loop->data + bounds_size));
    if (loop->iterations.count > 0)
        create_tasks(loop);
    if (is_group)
        AT_SITE(START_OF(loop->body), GOMP_taskgroup_end());
}

TPROF_EXPORT void GOMP_taskloop(body_function *body, void *data, copy_function *copy, long size,
                                long alignment, unsigned flags, unsigned long clause, int priority,
                                long from, long to, long step)
{
    (void)priority;
    run_taskloop(&(struct taskloop){body, data, copy, size, alignment, flags, clause,
                                    signed_iterations(from, to, step), .is_signed = true});
}

TPROF_EXPORT void GOMP_taskloop_ull(body_function *body, void *data, copy_function *copy, long size,
                                    long alignment, unsigned flags, unsigned long clause,
                                    int priority, counter from, counter to, counter step)
{
    (void)priority;
    run_taskloop(&(struct taskloop){body, data, copy, size, alignment, flags, clause,
                                    unsigned_iterations(flags & FLAG_COUNTS_UP, from, to, step),
                                    .is_signed = false});
}
