#include "omp/ompt/series.h"

/* A mailbox holds the time at which an instance ended. With this bit set, it instead names the
 * instance whose end its owner has yet to learn. */
#define AWAITS_END (UINT64_C(1) << 63)

/* With this many definitions of members, a process that is over its room defines only the first
 * team of each series and size. Totals need no more than the size. */
#define MAX_MEMBERS 4096

static _Atomic uint64_t defined_members;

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

    series = alloc_cache_aligned(sizeof *series + requested * sizeof *series->members);
    if (series == NULL)
        return NULL;
    series->id = atomic_fetch_add(&count, requested);
    series->outer = self->team;
    series->requested = requested;
    series->next = self->series;
    self->series = series;
    return series;
}

void series_begin_instance(struct series *series)
{
    series->instance++;
    if (!atomic_load_explicit(&series->has_changed, memory_order_relaxed))
        return;
    series->has_changed = false;
    if (series->size > 0)
        series->members[series->size - 1].is_defined = true;
    series->is_frozen = defined_members >= MAX_MEMBERS && tprof_is_over_room();
}

static struct threads_share share_in(const struct series *series, uint64_t instance, uint32_t size,
                                     uint32_t index)
{
    return (struct threads_share){instance, series->id + series->requested - size, index};
}

/* The old member may stay idle for good, and totals have only the end of a series' last team. */
static void replace_member(struct series *series, uint32_t index, struct omp_thread *member)
{
    struct omp_thread *old = series->members[index].thread;
    uint64_t awaited = awaited_instance(series, series->instance - 1);
    struct threads_end end = {
        share_in(series, series->instance - 1, series->members[index].size, index),
        atomic_load(&series->ended_at)};

    if (old != NULL && atomic_compare_exchange_strong(&old->mailbox, &awaited, end.time) &&
        !series->is_frozen) {
        defined_members++;
        tprof_define(THREADS_LEFT_IDLE, &end, sizeof end, NULL, 0);
    }
    series->members[index].thread = member;
}

static void define_member(struct series *series, const struct omp_thread *self,
                          struct threads_share share, uint32_t size)
{
    struct threads_member member = {share, tprof_thread_number(self->location), size};

    series->members[share.index].size = size;
    if (series->is_frozen && series->members[size - 1].is_defined) {
        tprof_note("OpenMP's teams changed so often that their members were no longer recorded. In "
                   "traces.otf2, a later team has the right size, but may list other threads.");
        return;
    }
    series->has_changed = true;
    defined_members++;
    tprof_define(THREADS_MEMBER, &member, sizeof member, NULL, 0);
}

struct threads_share series_add_member(struct series *series, struct omp_thread *self,
                                       uint32_t index, uint32_t size)
{
    struct threads_share share = share_in(series, series->instance, size, index);

    if (index > 0) {
        bool is_new = series->members[index].thread != self;

        atomic_store_explicit(&self->mailbox, awaited_instance(series, series->instance),
                              memory_order_release);
        if (is_new)
            replace_member(series, index, self);
        if (is_new || series->members[index].size != size)
            define_member(series, self, share, size);
    } else if (size != series->size) {
        for (uint32_t dropped = size; dropped < series->size; dropped++)
            replace_member(series, dropped, NULL);
        series->size = size;
        define_member(series, self, share, size);
    }
    return share;
}

uint64_t series_end_for(const struct series *series, struct omp_thread *self)
{
    /* The order of these loads matters: if the mailbox holds no time yet, then `ended_at` was not
     * the end of a later instance. */
    uint64_t ended_at = atomic_load(&series->ended_at);
    uint64_t mail = atomic_load(&self->mailbox);

    return mail & AWAITS_END ? ended_at : mail;
}
