/* Writes the events of OpenMP's and POSIX threads' locks. OTF2 wants a release to repeat the order
 * number of its acquisition, so the locks that the current thread holds are remembered. */
#ifndef TPROF_CONVERT_FAMILIES_THREADS_LOCKS_H
#define TPROF_CONVERT_FAMILIES_THREADS_LOCKS_H
#include "common/base/intern.h"
#include "common/format/threads.h"
#include "tools/convert/process/timeline.h"

struct held_lock {
    uint64_t address;
    uint32_t id, order;
};

/* All zeros is empty. */
struct locks {
    struct intern ids;            /* numbers the locks by their addresses */
    ARRAY(struct held_lock) held; /* by the current thread, oldest first */
};

void locks_acquire(struct locks *locks, struct timeline *timeline, const struct threads_lock *lock);

/* Ignores a lock that the thread is not known to hold. */
void locks_release(struct locks *locks, struct timeline *timeline, const struct threads_lock *lock);

/* Call it between one thread and the next. */
void locks_forget_held(struct locks *locks);

void locks_free(struct locks *locks);

#endif
