/* Builds and runs the programs of test/mpi/programs with either MPI. */
#ifndef TEST_MPI_LAUNCH_H
#define TEST_MPI_LAUNCH_H
#include "test/support/result.h"

#define PROGRAMS "\"$SRC/test/mpi/programs\""

/* Defines the tests mpi_openmpi/`name` and mpi_mpich/`name`. The body gets `mpi`, the suffix of
 * that MPI's commands. */
#define TEST_BOTH(name)                                                                            \
    static void name(const char *mpi);                                                             \
    Test(mpi_openmpi, name)                                                                        \
    {                                                                                              \
        name("openmpi");                                                                           \
    }                                                                                              \
    Test(mpi_mpich, name)                                                                          \
    {                                                                                              \
        name("mpich");                                                                             \
    }                                                                                              \
    static void name(const char *mpi)

/* Builds `program`.c as ./app. */
void build_app(const char *mpi, const char *program);

/* Runs `tracerun -q -o result` with the given arguments, which must succeed without a word on
 * standard error. Returns the standard output. */
const char *trace_app(const char *mpi, int ranks, const char *arguments);

/* Every message and collective of `result` must be matched. Returns the number of messages. */
long assert_matched(const char *result);

/* Returns the row of a rank's call in `tprof mpi`, which must exist. */
json_t *rank_call(const json_t *report, int rank, const char *name);
/* Returns the matrix of `tprof mpi` as lines of "from to messages bytes". */
const char *matrix_of(const char *result);

#endif
