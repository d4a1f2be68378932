/* A series is what a forking thread shares with its workers. It stands for the parallel regions
 * that one thread forks at one depth and with one requested size; each of them is an instance of
 * the series. common/format/threads.h says how they are recorded. The runtime may give fewer
 * threads than were asked for, and the records have a series of their own for each such size.
 *
 * An idle worker learns that its closing barrier is over only when it is woken for more work, so it
 * must then find out when the region ended. As long as the worker is still a member, the series
 * cannot have run a later instance without it, and `ended_at` is the answer. A thread that replaces
 * or drops a member first stores the answer in that member's `mailbox`. The forking thread thus
 * does no work for each member, and a team that stays the same shares a single cache line. */
#ifndef TPROF_OMP_SERIES_H
#define TPROF_OMP_SERIES_H
#include "common/format/threads.h"
#include "omp/ompt/frames.h"

struct series_member {
    struct omp_thread *thread;
    uint32_t size;   /* of the team when it last defined itself */
    bool is_defined; /* so is the first team that had this index as its last */
};

struct series {
    /* The forking thread writes these before each instance. */
    uint64_t instance;
    const void *site;
    const void *reported_site; /* the site as the runtime reported it */
    uint32_t region;
    bool is_frozen; /* a change of members is no longer defined */

    uint32_t id; /* the first of `requested` ids */
    _Atomic uint64_t ended_at;

    _Alignas(64) struct series *next;
    _Atomic bool has_changed; /* the latest instance has had a definition */
    uint32_t outer;           /* the forking thread's `team` */
    uint32_t requested;       /* the team size asked for, and the capacity of `members` */
    uint32_t size;
    struct series_member members[];
};

/* Finds or makes the calling thread's series for a region of `requested` threads. Returns NULL if
 * the team is too large or memory ran out. */
struct series *series_find(struct omp_thread *self, uint32_t requested);

/* The forking thread calls this before each instance. */
void series_begin_instance(struct series *series);

/* Makes this thread member number `index` of the `size` members of the current instance. */
struct threads_share series_add_member(struct series *series, struct omp_thread *self,
                                       uint32_t index, uint32_t size);

/* Returns the time at which the last instance that the worker `self` was a member of ended. That
 * instance must have ended. */
uint64_t series_end_for(const struct series *series, struct omp_thread *self);

#endif
