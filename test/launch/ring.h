/* Builds programs/ring.c and checks its results. */
#ifndef TEST_LAUNCH_RING_H
#define TEST_LAUNCH_RING_H
#include "test/support/result.h"

/* Shell functions. `await FILE...` waits until the files exist, and `results` prints the number of
 * results with a default name. */
#define RING_TOOLS                                                                                 \
    "await() { local file; for file; do until [[ -e $file ]]; do sleep 0.02; done; done; }\n"      \
    "results() { find . -maxdepth 1 -name 'tprof-*' | wc -l; }\n"

/* Builds ./ring with `mpi`, the suffix of an MPI's commands. */
void build_ring(const char *mpi);

/* The one result that the shell word `result` names must have all ranks and messages of a ring, and
 * no spool. `launcher` and `job` may be NULL, which the report must then say too. Returns `info`.
 */
json_t *assert_ring(const char *result, int ranks, const char *launcher, const char *job);

#endif
