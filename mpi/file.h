/* MPI-IO, for the wrappers of file.table. A function that returns a file_call is paired with one
 * that takes it; between them the I/O adapter knows which file the library is working on. */
#ifndef TPROF_MPI_FILE_H
#define TPROF_MPI_FILE_H
#include "common/format/io.h"
#include "mpi/call.h"

enum company {
    ALONE,
    TOGETHER
};

struct file_call {
    struct call *call;
    struct file *file; /* NULL if the file is not recorded */
    uint64_t asked;
};

struct file_call file_opening(struct call *call, const char *name);
void file_opened(const struct file_call *io, MPI_Comm comm, int mode, const MPI_File *handle,
                 int result);
struct file_call file_closing(struct call *call, const MPI_File *handle);
void file_closed(const struct file_call *io, int result);

/* For a call that records nothing before it returns. */
struct file_call file_use(struct call *call, MPI_File handle);
void file_used(const struct call *call);

/* `position` finds where the pointer stands afterwards; NULL if asking would disturb others. */
void file_sought(const struct file_call *io, MPI_Offset offset, int whence,
                 int (*position)(MPI_File, MPI_Offset *), int result);

struct file_call file_access(struct call *call, MPI_File handle, enum io_mode mode,
                             enum company company, uint64_t asked);
void file_accessed(const struct file_call *io, const MPI_Status *status, int result);

/* `request` is NULL for a split collective. */
void file_posted(const struct file_call *io, enum io_mode mode, enum company company,
                 MPI_Count count, MPI_Datatype type, const MPI_Request *request, int result);
void file_split_ended(const struct file_call *io, const MPI_Status *status, int result);

/* Like call_status. A library need not fill in the status of an empty access. */
MPI_Status *file_status(struct call *call, MPI_Status *status);

/* The size of a request that MPI has not checked yet. */
uint64_t file_request_bytes(const struct call *call, MPI_Count count, MPI_Datatype type);

/* The start of a blocking read or write, in terms of the table's names. */
#define BLOCKING(mode, company)                                                                    \
    status = file_status(&call, status);                                                           \
    struct file_call io =                                                                          \
        file_access(&call, file, mode, company, file_request_bytes(&call, count, type))

#endif
