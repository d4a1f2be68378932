/* Records MPI-IO for the wrappers of file.table. Before the real call, a wrapper calls a function
 * that returns a file_call; after it, one that takes the file_call. Between the two,
 * the I/O adapter knows which file the MPI library is working on. */
#ifndef TPROF_MPI_FILE_H
#define TPROF_MPI_FILE_H
#include "common/format/io.h"
#include "mpi/call.h"

enum access_kind {
    INDEPENDENT,
    COLLECTIVE
};

struct file_call {
    struct mpi_call *call;
    struct open_file *file; /* NULL if the file is not recorded */
    uint64_t asked;
};

struct file_call file_opening(struct mpi_call *call, const char *name);
void file_opened(const struct file_call *io, MPI_Comm comm, int mode, const MPI_File *handle,
                 int result);
struct file_call file_closing(struct mpi_call *call, const MPI_File *handle);
void file_closed(const struct file_call *io, int result);

/* Begins a call that records nothing before it returns. */
struct file_call file_use(struct mpi_call *call, MPI_File handle);

/* Begins a call that moves no data, and records which file it is made on. */
struct file_call file_examine(struct mpi_call *call, MPI_File handle);
void file_examined(const struct file_call *io, int result);

/* `position` asks MPI for the file pointer after the seek. It is NULL for the shared pointer, since
 * asking for that would disturb other ranks. */
void file_sought(const struct file_call *io, MPI_Offset offset, int whence,
                 int (*position)(MPI_File, MPI_Offset *), int result);

struct file_call file_access(struct mpi_call *call, MPI_File handle, enum io_mode mode,
                             enum access_kind access, uint64_t asked);
void file_accessed(const struct file_call *io, const MPI_Status *status, int result);

/* Records the start of a non-blocking access. `request` is NULL for a split collective. */
void file_posted(const struct file_call *io, enum io_mode mode, enum access_kind access,
                 MPI_Count count, MPI_Datatype type, const MPI_Request *request, int result);
void file_split_ended(const struct file_call *io, const MPI_Status *status, int result);

/* Like call_status, but it clears the call's own status, because a library need not fill in the
 * status of an empty access. */
MPI_Status *file_status(struct mpi_call *call, MPI_Status *status);

/* The size of an access whose arguments MPI has not checked yet. */
uint64_t file_request_bytes(const struct mpi_call *call, MPI_Count count, MPI_Datatype type);

/* Begins a blocking read or write. It uses the parameter names of file.table. */
#define BLOCKING(mode, access)                                                                     \
    status = file_status(&call, status);                                                           \
    struct file_call io =                                                                          \
        file_access(&call, file, mode, access, file_request_bytes(&call, count, type))

#endif
