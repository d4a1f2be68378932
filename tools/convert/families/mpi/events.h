/* The first step of the MPI family: turns a process's MPI records into OTF2's events. */
#ifndef TPROF_CONVERT_FAMILIES_MPI_EVENTS_H
#define TPROF_CONVERT_FAMILIES_MPI_EVENTS_H
#include "tools/convert/families/family.h"

void *mpi_convert_begin(struct conversion *conversion);
void mpi_convert_record(void *state, struct timeline *timeline, const struct record *record);
void mpi_convert_sums_end(void *state, struct sums *sums, uint32_t thread);
void mpi_convert_gap(void *state, struct timeline *timeline);
void mpi_convert_thread_end(void *state, struct timeline *timeline);
void mpi_convert_end(void *state, struct conversion *conversion);

#endif
