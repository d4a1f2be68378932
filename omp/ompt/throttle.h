/* Throttles the locks that libtrace-gomp serves, for which a use takes less time than its events.
 *
 * Once a thread takes a lock at one site very often, a use that does not wait is only counted, and
 * no use records what is done under the lock. The count becomes an event together with the thread's
 * next one. So the calls and the waits stay exact. */
#ifndef TPROF_OMP_THROTTLE_H
#define TPROF_OMP_THROTTLE_H
#include "omp/ompt/frames.h"

/* Notes a recorded use at `site`, which has `region` and has waited for `waited` ticks until `now`.
 * Returns true if that has made the site throttled. */
bool throttle_note_use(struct omp_thread *self, const void *site, uint32_t region, uint64_t waited,
                       uint64_t now);
bool throttle_applies(struct omp_thread *self, const void *site);

/* Counts a use and returns true, if the site is throttled. */
bool throttle_count_use(struct omp_thread *self, const void *site);
/* Returns the uses at `site` that have no event yet, and forgets them. */
uint32_t throttle_take_uses(struct omp_thread *self, const void *site);
/* Records all uses that have no event yet. */
void throttle_record_uses(struct omp_thread *self);

/* Notes that a lock is held without a record, and tells at its release whether it was. The second
 * function may say no if the thread holds several such locks. */
void throttle_hold(struct omp_thread *self, const void *lock);
bool throttle_release(struct omp_thread *self, const void *lock);

#endif
