/* libgomp's entry points for loops, sections and ordered blocks. */
#include "omp/swap/work.h"

TPROF_THREAD_LOCAL struct share *innermost_share;

/* Outside any region, a thread is a team of its own. */
static struct share *this_share(void)
{
    static TPROF_THREAD_LOCAL struct team_loops loops;
    static TPROF_THREAD_LOCAL struct share alone;

    if (innermost_share == NULL) {
        team_loops_init(&loops);
        alone.member.team = &loops;
        innermost_share = &alone;
    }
    return innermost_share;
}

/* Returns NULL if the thread's loop is libomp's, which a library that is loaded late may begin. */
static struct share *share_with_work(void)
{
    return innermost_share != NULL && innermost_share->has_work ? innermost_share : NULL;
}

struct share *begin_work(const struct work_plan *plan, const void *site)
{
    struct share *share = this_share();

    tprof_omp_work_begin(plan->kind, site);
    loop_begin(&share->member, &plan->loop);
    share->kind = plan->kind;
    share->has_work = true;
    return share;
}

static bool has_ordered_chunk(const struct member *member)
{
    return member->plan.is_ordered && member->chunk.first < member->chunk.end;
}

/* Returns false at the end of the thread's work. */
static bool take_chunk(struct share *share)
{
    struct member *member = &share->member;

    /* As in libgomp, a thread keeps its turn to the end of its chunk. It must wait for the turn
     * here if the chunk had no ordered block. */
    if (has_ordered_chunk(member)) {
        tprof_turn_wait(&member->loop->turns, member->chunk.first);
        tprof_turn_pass(&member->loop->turns, member->chunk.end);
    }
    if (loop_take_chunk(member))
        return true;
    share->has_work = false;
    tprof_omp_work_end(share->kind);
    return false;
}

#define TAKE_VALUES(name, type)                                                                    \
    static bool name(struct share *share, __typeof__(type) *first, __typeof__(type) *end)          \
    {                                                                                              \
        const struct member *member = &share->member;                                              \
                                                                                                   \
        if (!take_chunk(share))                                                                    \
            return false;                                                                          \
        *first = (type)iteration_value(&member->plan.iterations, member->chunk.first);             \
        *end = (type)iteration_value(&member->plan.iterations, member->chunk.end);                 \
        return true;                                                                               \
    }
TAKE_VALUES(take_signed, long)
TAKE_VALUES(take_unsigned, counter)

/* Defines the signed and the unsigned entry points of one schedule. */
#define LOOP(name, schedule, is_ordered, size, SIZE_PARAMETER)                                     \
    TPROF_EXPORT bool GOMP_loop_##name##_start(long from, long to, long step,                      \
                                               SIZE_PARAMETER(long) long *first, long *end)        \
    {                                                                                              \
        struct iterations all = signed_iterations(from, to, step);                                 \
                                                                                                   \
        return take_signed(begin_work(LOOP_PLAN(all, size, schedule, is_ordered), CALLER), first,  \
                           end);                                                                   \
    }                                                                                              \
    TPROF_EXPORT bool GOMP_loop_ull_##name##_start(                                                \
        bool counts_up, counter from, counter to, counter step,                                    \
        SIZE_PARAMETER(counter) counter *first, counter *end)                                      \
    {                                                                                              \
        struct iterations all = unsigned_iterations(counts_up, from, to, step);                    \
                                                                                                   \
        return take_unsigned(begin_work(LOOP_PLAN(all, size, schedule, is_ordered), CALLER),       \
                             first, end);                                                          \
    }                                                                                              \
    TPROF_EXPORT bool GOMP_loop_##name##_next(long *first, long *end)                              \
    {                                                                                              \
        struct share *share = share_with_work();                                                   \
                                                                                                   \
        return share != NULL ? take_signed(share, first, end)                                      \
                             : NEXT(GOMP_loop_##name##_next)(first, end);                          \
    }                                                                                              \
    TPROF_EXPORT bool GOMP_loop_ull_##name##_next(counter *first, counter *end)                    \
    {                                                                                              \
        struct share *share = share_with_work();                                                   \
                                                                                                   \
        return share != NULL ? take_unsigned(share, first, end)                                    \
                             : NEXT(GOMP_loop_ull_##name##_next)(first, end);                      \
    }
LOOP(static, SCHEDULE_STATIC, false, size, WITH_SIZE)
LOOP(dynamic, SCHEDULE_DYNAMIC, false, size, WITH_SIZE)
LOOP(guided, SCHEDULE_GUIDED, false, size, WITH_SIZE)
LOOP(nonmonotonic_dynamic, SCHEDULE_DYNAMIC, false, size, WITH_SIZE)
LOOP(nonmonotonic_guided, SCHEDULE_GUIDED, false, size, WITH_SIZE)
LOOP(ordered_static, SCHEDULE_STATIC, true, size, WITH_SIZE)
LOOP(ordered_dynamic, SCHEDULE_DYNAMIC, true, size, WITH_SIZE)
LOOP(ordered_guided, SCHEDULE_GUIDED, true, size, WITH_SIZE)
LOOP(runtime, SCHEDULE_RUNTIME, false, 0, WITHOUT_SIZE)
LOOP(nonmonotonic_runtime, SCHEDULE_RUNTIME, false, 0, WITHOUT_SIZE)
LOOP(maybe_nonmonotonic_runtime, SCHEDULE_RUNTIME, false, 0, WITHOUT_SIZE)
LOOP(ordered_runtime, SCHEDULE_RUNTIME, true, 0, WITHOUT_SIZE)

TPROF_EXPORT void GOMP_loop_end(void)
{
    AT_SITE(CALLER, NEXT(GOMP_loop_end)());
}

TPROF_EXPORT void GOMP_ordered_start(void)
{
    struct share *share = share_with_work();
    struct turns *turns;

    if (share == NULL) {
        AT_SITE(CALLER, NEXT(GOMP_ordered_start)());
        return;
    }
    turns = &share->member.loop->turns;
    if (!has_ordered_chunk(&share->member) || turn_has_come(turns, share->member.chunk.first)) {
        tprof_omp_lock_taken(EXCLUSION_ORDERED, turns, CALLER);
        return;
    }
    tprof_omp_lock_wait_begin(EXCLUSION_ORDERED, CALLER);
    tprof_turn_wait(turns, share->member.chunk.first);
    tprof_omp_lock_wait_end(EXCLUSION_ORDERED, turns, CALLER);
}

TPROF_EXPORT void GOMP_ordered_end(void)
{
    struct share *share = share_with_work();

    if (share == NULL)
        NEXT(GOMP_ordered_end)();
    else
        tprof_omp_lock_released(EXCLUSION_ORDERED, &share->member.loop->turns);
}

/* Sections are numbered from 1, and 0 says that none is left. */
static unsigned take_section(struct share *share)
{
    return take_chunk(share) ? share->member.chunk.end : 0;
}

TPROF_EXPORT unsigned GOMP_sections_start(unsigned count)
{
    return take_section(begin_work(SECTIONS_PLAN(count), CALLER));
}

TPROF_EXPORT unsigned GOMP_sections_next(void)
{
    struct share *share = share_with_work();

    return share != NULL ? take_section(share) : NEXT(GOMP_sections_next)();
}
