/* The end of a traced process. */
#ifndef TPROF_RECORD_SHUTDOWN_H
#define TPROF_RECORD_SHUTDOWN_H
#include <stdbool.h>

/* Ends the recording and has the spool converted. Safe in a signal handler. */
void life_end(int status);

/* Notes the status for the handler that quick_exit runs last. */
void life_quick_exit(int status);

/* Around an exec. The first returns false if the second need not follow. */
bool life_before_exec(void);
void life_exec_failed(void);

#endif
