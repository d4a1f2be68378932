/* Ending the recording when the process exits, or replaces its program with exec. */
#ifndef TPROF_RECORD_SHUTDOWN_H
#define TPROF_RECORD_SHUTDOWN_H
#include <stdbool.h>

/* Has exit and quick_exit call shutdown_process. Call it from the library's constructor. That runs
 * before the C library registers the exit handler that calls all destructors, so the handler
 * registered here runs after them. `is_late` says that the program may be running already, and have
 * exit handlers that must come first too. */
void shutdown_register(bool is_late);

/* Ends the recording and has the spool converted. Safe in a signal handler. */
void shutdown_process(int status);

/* Notes the status of a quick_exit, which does not pass it to its handlers. */
void shutdown_note_quick_exit(int status);

/* Call the first before an exec. If it returns true and the exec fails, call the second. */
bool shutdown_before_exec(void);
void shutdown_exec_failed(void);

#endif
