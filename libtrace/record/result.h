/* Finding this run's result directory through the file system, with no message to any other rank.
 * All of it needs the recorder's lock. A failure is minus an errno. */
#ifndef TPROF_RECORD_RESULT_H
#define TPROF_RECORD_RESULT_H
#include <stdbool.h>

/* Notes where the result should go, from the starting directory and the environment. False if the
 * run's first process has handed down that it does not record. */
bool result_locate(void);

/* Whether a traced process started this one. */
bool result_is_inherited(void);

/* Whether an earlier program of this same process has recorded into the inherited result. */
bool result_has_predecessor(void);

/* Makes this process's folder in the inherited result. If there is none, or it is finished, and
 * `may_claim`, it joins or starts the launch's own. Sets recorder.result and recorder.process. */
int result_enter(bool may_claim, bool *is_root);

/* A mark of this forked child keeps the spool, should its parent end before its first event. */
void result_announce_fork(void);
void result_forget_fork(void);

/* Gives up a result in which this process could not make its files. */
void result_withdraw(void);

/* Takes a token for the coming MPI job. If the result belongs to another job, this process moves
 * to one beside it. */
int result_enter_job(void);

/* Puts the result's name into the environment, for the processes that this one starts. */
void result_hand_down(void);

/* The permissions that the user's umask left on the spool: the program may have changed its own. */
unsigned result_permissions(void);

bool result_holds_token(void);

/* A path in the result, or in this process's folder, valid until the next call. */
const char *result_path(const char *name);
const char *process_path(const char *name);

#endif
