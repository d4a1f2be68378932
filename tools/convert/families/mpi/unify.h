/* Joins the ranks' groups, communicators, grids and windows, and aligns the clocks of their hosts:
 * the second step of `struct family`. */
#ifndef TPROF_CONVERT_FAMILIES_MPI_UNIFY_H
#define TPROF_CONVERT_FAMILIES_MPI_UNIFY_H
#include "tools/convert/families/family.h"

void *mpi_unify_begin(struct merged_run *run);
void mpi_unify_process(void *state, struct merged_run *run, struct process *process,
                       const struct records *digest);
void mpi_unify_end(void *state, struct merged_run *run);
void mpi_write_definitions(void *state, OTF2_GlobalDefWriter *writer);
void mpi_unify_release(void *state);

#endif
