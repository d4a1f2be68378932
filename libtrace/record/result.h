/* This process's place in the result directory. The "root" process of each rank finds the result
 * (result_claim.h), and the processes that it starts inherit it through the environment.
 *
 * Every function needs the lock. One that returns an int returns minus an errno on failure. */
#ifndef TPROF_RECORD_RESULT_H
#define TPROF_RECORD_RESULT_H
#include <stdbool.h>

/* Notes where the result should go, from the starting directory and the environment. Returns false
 * if the environment says that the root process does not record. */
bool result_locate(void);

/* Puts the result's path into the environment, for the processes that this one starts. */
void result_export(void);

/* Whether a traced process started this one. It is also true after result_export. */
bool result_is_inherited(void);

/* Whether this same process recorded into the inherited result before it called exec. */
bool result_has_predecessor(void);

/* Creates this process's folder in the inherited result. If there is no such result, or it is
 * finished, and `may_claim` is true, the process becomes a root and claims a result itself.
 * Sets recorder.result and recorder.process_folder. */
int result_enter(bool may_claim, bool *is_root);

/* Leaves a result in which this process could not create its files. */
void result_abandon(void);

/* Opens a file, creating it if needed, and returns the descriptor. The file gets the permissions of
 * the spool's folder, which reflect the user's umask; the program may have changed its own. */
int result_create_file(const char *path, int flags);

/* A forked child has no folder before its first event. Until then a mark in the spool keeps the
 * archive from being finished without the child, should its parent end first. */
void result_mark_fork(void);
void result_unmark_fork(void);

#endif
