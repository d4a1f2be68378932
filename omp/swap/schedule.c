#include "omp/swap/schedule.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

int omp_get_thread_num(void);
int omp_get_num_threads(void);
void omp_get_schedule(unsigned *kind, int *chunk_size);

void *allocate_or_exit(size_t size)
{
    void *memory = aligned_alloc(_Alignof(struct shared_loop), size);

    if (memory == NULL) {
        fputs("tprof: no memory for an OpenMP construct\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

/* The first loop of the ring stands for the time before the team's first real loop. */
void team_loops_init(struct team_loops *team)
{
    *team = (struct team_loops){
        .first = {{.next = &team->first[1], .is_in_use = true}, {.next = &team->first[0]}}};
}

void team_loops_free(struct team_loops *team)
{
    for (struct shared_loop *loop = team->first[0].next, *next; loop != team->first; loop = next) {
        next = loop->next;
        if (loop != &team->first[1])
            free(loop);
    }
}

static struct loop_plan settle_schedule(struct loop_plan plan)
{
    if (plan.schedule == SCHEDULE_RUNTIME) {
        unsigned kind;
        int chunk_size;

        omp_get_schedule(&kind, &chunk_size);
        kind &= INT_MAX; /* The top bit is the modifier `monotonic`. */
        /* libgomp runs the remaining kind, `auto`, as a static loop without a chunk size. */
        plan.schedule = kind <= SCHEDULE_GUIDED ? kind : SCHEDULE_STATIC;
        plan.chunk_size = kind <= SCHEDULE_GUIDED ? chunk_size : 0;
    }
    if (plan.schedule != SCHEDULE_STATIC && plan.chunk_size == 0)
        plan.chunk_size = 1;
    return plan;
}

/* Needs the team's lock. */
static void prepare_next(struct shared_loop *last, uint32_t team_size, const struct loop_plan *plan)
{
    struct shared_loop *loop = last->next, *after = loop->next;

    if (loop->is_in_use && loop->departures < team_size) {
        after = loop;
        loop = allocate_or_exit(sizeof *loop);
    }
    *loop = (struct shared_loop){.plan = settle_schedule(*plan), .next = after, .is_in_use = true};
    last->next = loop;
    atomic_store_explicit(&last->is_next_ready, true, memory_order_release);
}

static void go_to_next_loop(struct member *member, const struct loop_plan *plan)
{
    struct shared_loop *last = member->loop;
    mutex_word *lock = &member->team->lock;

    if (!last->is_next_ready) {
        if (!mutex_try(lock, ANY_HOLDER))
            tprof_mutex_wait(lock, ANY_HOLDER);
        if (!last->is_next_ready)
            prepare_next(last, member->team_size, plan);
        tprof_mutex_release(lock);
    }
    member->loop = last->next;
    last->departures++;
}

static uint64_t divide_up(uint64_t count, uint64_t size)
{
    return count / size + (count % size != 0);
}

void loop_begin(struct member *member, const struct loop_plan *plan)
{
    if (member->loop == NULL) {
        member->loop = member->team->first;
        member->index = omp_get_thread_num();
        member->team_size = omp_get_num_threads();
    }
    go_to_next_loop(member, plan);
    member->plan = member->loop->plan;
    member->chunk_count = member->plan.chunk_size > 0
                              ? divide_up(member->plan.iterations.count, member->plan.chunk_size)
                              : member->team_size;
    member->next_static_chunk = member->index;
    member->chunk = (struct chunk){0};
}

static struct chunk chunk_from(const struct loop_plan *plan, uint64_t first, uint64_t size)
{
    uint64_t left = plan->iterations.count - first;

    return (struct chunk){first, first + (size < left ? size : left)};
}

static struct chunk numbered_chunk(const struct member *member, uint64_t number)
{
    const struct loop_plan *plan = &member->plan;

    if (number >= member->chunk_count)
        return (struct chunk){0};
    return plan->chunk_size > 0 ? chunk_from(plan, number * plan->chunk_size, plan->chunk_size)
                                : equal_part(plan->iterations.count, member->team_size, number);
}

static struct chunk take_guided_chunk(const struct member *member)
{
    const struct loop_plan *plan = &member->plan;
    uint64_t first = atomic_load_explicit(&member->loop->taken, memory_order_relaxed);
    struct chunk chunk;

    do {
        uint64_t share = divide_up(plan->iterations.count - first, member->team_size);

        chunk = chunk_from(plan, first, share > plan->chunk_size ? share : plan->chunk_size);
    } while (chunk.first < chunk.end &&
             !atomic_compare_exchange_weak(&member->loop->taken, &first, chunk.end));
    return chunk;
}

bool loop_take_chunk(struct member *member)
{
    if (member->plan.schedule == SCHEDULE_DYNAMIC) {
        member->chunk = numbered_chunk(member, member->loop->taken++);
    } else if (member->plan.schedule == SCHEDULE_GUIDED) {
        member->chunk = take_guided_chunk(member);
    } else {
        member->chunk = numbered_chunk(member, member->next_static_chunk);
        member->next_static_chunk += member->team_size;
    }
    return member->chunk.first < member->chunk.end;
}
