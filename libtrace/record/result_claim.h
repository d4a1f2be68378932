/* How the ranks of a launch agree on one result directory through the file system alone, with no
 * message between them.
 *
 * The first rank to arrive writes the launch's key (launcher.h) into the directory's spool. A later
 * rank joins if it finds its own key there, and otherwise tries the next name. Each rank also
 * claims its slot, which keeps two launches apart if a launcher gives both the same key. Last, it
 * puts a token into the folder live/, which says that the archive must wait for it. No step waits
 * for another process.
 *
 * Every function needs the recorder's lock. An int is 0 for success, or minus an errno. */
#ifndef TPROF_RECORD_RESULT_CLAIM_H
#define TPROF_RECORD_RESULT_CLAIM_H
#include <stdbool.h>

/* Tries the names of result_name_try from `generation` on, until one is free or belongs to this
 * launch, and leaves it in recorder.result. `enter` then creates this process's folder there. */
int claim_first_free_name(const char *base, unsigned generation, int (*enter)(void));

/* Claims this process's rank in the MPI job that is about to start. If the result already holds
 * another job, the process moves to a result beside it. */
int claim_job(void);

bool claim_holds_token(void);
void claim_drop_token(void);

#endif
