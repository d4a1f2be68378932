/* Numbers the collective calls on the windows and files of each communicator, which are called
 * meetings (common/format/standing.h). A number tells a rank that has not come to a meeting from
 * one that has left it. A "place" is the KEY of a window's or a file's handle. */
#ifndef TPROF_MPI_MEETING_H
#define TPROF_MPI_MEETING_H
#include "mpi/call.h"

/* These are called before and after the call that makes a place. */
void meet_on(const struct mpi_call *call, enum operation_kind kind, MPI_Comm comm);
void meeting_place_made(const struct mpi_call *call, enum operation_kind kind, MPI_Comm comm,
                        uint64_t place);

/* These are called before a meeting at a place. The second forgets the place. */
void meet_at(const struct mpi_call *call, enum operation_kind kind, uint64_t place);
void meet_last_at(const struct mpi_call *call, enum operation_kind kind, uint64_t place);

#endif
