/* Lets one process at a time finish a result. It needs only mkdir and rename, which are atomic on
 * every cluster file system, also between hosts.
 *
 * The lock is the spool's folder `finisher`, which has one entry: a folder named after the holder.
 * A process takes the lock by renaming such a pair of folders into place, which fails unless
 * `finisher` is absent or empty.
 *
 * The lock can be taken from a holder at any time, by renaming the holder's folder away. A holder
 * changes the archive only by renaming files into and out of that folder, so it can do no harm once
 * it has lost the lock. That is why nobody has to wait for a holder that is stopped, dead, or on a
 * host where it cannot be seen. */
#ifndef TPROF_CONVERT_RESULT_LOCK_H
#define TPROF_CONVERT_RESULT_LOCK_H
#include <stdbool.h>

/* Who finishes, by rising precedence. A report takes the lock only from a holder that is gone. The
 * others wait for a holder that they can see alive and that has at least their own precedence, and
 * take the lock from any other. */
enum finisher {
    FINISHER_REPORT,
    FINISHER_COMMAND, /* tprof finish */
    FINISHER_PROGRAM, /* a traced process that ends */
};

struct result_lock {
    char *held;  /* the holder's folder in the lock */
    char *draft; /* a name for a folder in which the holder may write; none has that name yet */
    char *work;  /* the parent of `draft` */
};

/* Returns false if the spool has gone, if a report must leave it to another process, or with a
 * failure noted (failure.h). Release the lock in either case. */
bool lock_take(struct result_lock *lock, const char *result, enum finisher finisher);

/* Returns true if the lock is still held and no failure is noted. Otherwise a failure is noted. */
bool lock_confirm(const struct result_lock *lock);

/* Whether the lock was held, and has been taken away or has gone with the spool. */
bool lock_is_lost(const struct result_lock *lock);

/* Also deletes what the holder has left in its folders. */
void lock_release(struct result_lock *lock);

#endif
