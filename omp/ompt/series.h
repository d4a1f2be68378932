/* What a forking thread shares with its workers; common/format/threads.h says what a series is.
 *
 * A parked worker learns that its barrier is over only when it is woken for more work, so it must
 * then ask when the region ended. As long as it keeps its place, the series cannot have ended a
 * later instance without it, and `ended_at` is the answer. Whoever takes its place away first puts
 * the answer in its mailbox. The forking thread thus does no work for each member, and a team
 * that stays the same shares a single cache line. */
#ifndef TPROF_OMP_SERIES_H
#define TPROF_OMP_SERIES_H
#include "omp/ompt/frames.h"

struct series {
    /* The forking thread writes these before each instance. */
    uint64_t instance;
    const void *site;
    const void *reported_site; /* the runtime's idea of `site` */
    uint32_t region;

    uint32_t id;
    _Atomic uint64_t ended_at;

    _Alignas(64) struct series *next;
    uint32_t outer;     /* the forking thread's `team` */
    uint32_t requested; /* and so the room in `members` */
    uint32_t size;
    struct omp_thread *members[];
};

/* The calling thread's series for a region of `requested` threads. NULL if it is beyond a limit. */
struct series *series_find(struct omp_thread *self, uint32_t requested);

/* Takes place `index` of `size` in the current instance. */
void series_check_in(struct series *series, struct omp_thread *self, uint32_t index, uint32_t size);

/* For a worker, when the instance to which it last checked in ended. It must have ended. */
uint64_t series_end_for(const struct series *series, struct omp_thread *self);

#endif
