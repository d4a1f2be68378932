/* Suspending the program's other threads while its spool is converted. Without tprof they would
 * end microseconds after the program's destructors. If they ran on during the conversion, they
 * would use what those destructors have freed. */
#ifndef TPROF_RECORD_SUSPEND_THREADS_H
#define TPROF_RECORD_SUSPEND_THREADS_H

/* Safe in a signal handler. It also resets SIGCHLD to its default action. */
void suspend_other_threads(void);

/* Lets the threads go on in a second, in case the rest of exit needs a lock that one holds. */
void resume_threads_soon(void);

#endif
