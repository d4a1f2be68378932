/* Declares all that the wrappers generated from wrappers.table and file.table may use. */
#ifndef TPROF_MPI_WRAPPERS_H
#define TPROF_MPI_WRAPPERS_H
#include "mpi/callback.h"
#include "mpi/file.h"
#include "mpi/meeting.h"
#include "mpi/message.h"
#include "mpi/standing.h"
#include "mpi/volume.h"
#include "mpi/window.h"
#include "mpi/world.h"

#define GENERATED TPROF_EXPORT __attribute__((weak))

#endif
