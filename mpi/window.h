/* Records one-sided communication. A transfer that has a request is complete in the wait for that
 * request. Any other is complete in the next call that completes, at the origin, the transfers to
 * its target. */
#ifndef TPROF_MPI_WINDOW_H
#define TPROF_MPI_WINDOW_H
#include "mpi/call.h"

#include <limits.h>

#define ALL_TARGETS INT_MIN

enum epoch {
    ACCESS,
    EXPOSURE,
    EPOCHS
};

struct window;

void window_created(struct mpi_call *call, MPI_Comm comm, MPI_Win made);
/* The window is forgotten before MPI frees it, since another thread may get its handle. */
struct window *window_take(const MPI_Win *handle);
void window_freed(struct mpi_call *call, struct window *window, int result);

/* `request` is NULL for the calls that have none. */
void rma_transfer(const struct mpi_call *call, enum spool_mpi_kind kind, MPI_Win handle, int target,
                  uint64_t sent, uint64_t received, const MPI_Request *request);
void rma_fetch(const struct mpi_call *call, MPI_Win handle, int target, MPI_Op op, MPI_Count count,
               MPI_Datatype type, uint64_t received, const MPI_Request *request);
void rma_compare_and_swap(const struct mpi_call *call, MPI_Win handle, int target, uint64_t bytes);

void window_fenced(struct mpi_call *call, MPI_Win handle);
void epoch_begun(struct mpi_call *call, MPI_Win handle, enum epoch epoch, MPI_Group group);
void epoch_ended(struct mpi_call *call, MPI_Win handle, enum epoch epoch);
void window_locked(const struct mpi_call *call, MPI_Win handle, int target, bool is_exclusive);
void window_unlocked(struct mpi_call *call, MPI_Win handle, int target);
void window_flushed(struct mpi_call *call, MPI_Win handle, int target);
void window_synced(struct mpi_call *call, MPI_Win handle);

#endif
