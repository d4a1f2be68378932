/* Holding the program's other threads still while its spool is converted. Untraced, they would end
 * microseconds after its destructors; left running, they would use what those have freed. */
#ifndef TPROF_RECORD_SUSPEND_THREADS_H
#define TPROF_RECORD_SUSPEND_THREADS_H

/* Safe in a signal handler. Takes SIGCHLD back to its default too. */
void park_other_threads(void);

/* The threads go on a second later, in case the rest of exit needs a lock that one of them has. */
void park_release_soon(void);

#endif
