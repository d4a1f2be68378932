#include "omp/ompt/series.h"
#include "common/format/threads.h"

/* A mailbox holds the time at which an instance ended. With this bit set, it instead names the
 * instance whose end its owner has yet to learn. */
#define AWAITS_END (UINT64_C(1) << 63)

static uint64_t awaited_instance(const struct series *series, uint64_t instance)
{
    return AWAITS_END | (uint64_t)series->id << 32 | (uint32_t)instance;
}

struct series *series_find(struct omp_thread *self, uint32_t requested)
{
    static _Atomic uint32_t count;
    struct series *series = self->series;

    while (series != NULL && (series->requested != requested || series->outer != self->team))
        series = series->next;
    if (series != NULL || requested > THREADS_MAX_TEAM)
        return series;

    series = alloc_cache_aligned(sizeof *series + requested * sizeof(struct omp_thread *));
    if (series == NULL)
        return NULL;
    series->id = atomic_fetch_add(&count, 1);
    series->outer = self->team;
    series->requested = requested;
    series->next = self->series;
    self->series = series;
    return series;
}

static void replace_member(struct series *series, uint32_t index, struct omp_thread *member)
{
    struct omp_thread *old = series->members[index];
    uint64_t awaited = awaited_instance(series, series->instance - 1);

    if (old != NULL)
        atomic_compare_exchange_strong(&old->mailbox, &awaited, atomic_load(&series->ended_at));
    series->members[index] = member;
}

static void define_member(const struct series *series, const struct omp_thread *self,
                          uint32_t index, uint32_t size)
{
    struct threads_member member = {
        .from = {series->instance, series->id, index},
        .thread = tprof_thread_number(self->location),
        .team_size = size,
    };

    tprof_define(THREADS_MEMBER, &member, sizeof member, NULL, 0);
}

void series_add_member(struct series *series, struct omp_thread *self, uint32_t index,
                       uint32_t size)
{
    if (index > 0) {
        atomic_store_explicit(&self->mailbox, awaited_instance(series, series->instance),
                              memory_order_release);
        if (series->members[index] != self) {
            replace_member(series, index, self);
            define_member(series, self, index, size);
        }
    } else if (size != series->size) {
        for (uint32_t dropped = size; dropped < series->size; dropped++)
            replace_member(series, dropped, NULL);
        series->size = size;
        define_member(series, self, 0, size);
    }
}

uint64_t series_end_for(const struct series *series, struct omp_thread *self)
{
    /* The order of these loads matters: if the mailbox holds no time yet, then `ended_at` was not
     * the end of a later instance. */
    uint64_t ended_at = atomic_load(&series->ended_at);
    uint64_t mail = atomic_load(&self->mailbox);

    return mail & AWAITS_END ? ended_at : mail;
}
