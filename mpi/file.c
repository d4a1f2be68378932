#include "mpi/file.h"

#include "mpi/comm.h"
#include "mpi/memory.h"
#include "mpi/request.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct open_file {
    struct table_entry entry;
    MPI_File handle;
    struct tprof_mpi_file recorded;
    bool is_split; /* a split collective has been recorded, and has not ended */
    struct io_operation split;
    char name[];
};

static struct handle_table files;
static uint64_t operations;

static struct file_call begin(struct mpi_call *call, struct open_file *file)
{
    if (file != NULL && call->is_outermost)
        tprof_mpi_file = &file->recorded;
    return (struct file_call){call, file, 0};
}

static void file_used(const struct mpi_call *call)
{
    if (call->is_outermost)
        tprof_mpi_file = NULL;
}

static void record(const struct file_call *io, uint16_t kind, const void *payload, size_t size)
{
    if (io->file != NULL)
        call_record(io->call, kind, payload, size);
}

static uint32_t handle_of(const struct file_call *io)
{
    return io->file != NULL ? io->file->recorded.handle : IO_NO_HANDLE;
}

/* A metadata call's failure is recorded as the nearest errno. */
static void record_failure(const struct file_call *io, int result)
{
    if (result == MPI_SUCCESS || io->file == NULL || io->call->thread == NULL)
        return;

    int class = error_class(result);
    uint64_t error = class == MPI_ERR_NO_SUCH_FILE  ? ENOENT
                     : class == MPI_ERR_ACCESS      ? EACCES
                     : class == MPI_ERR_FILE_EXISTS ? EEXIST
                     : class == MPI_ERR_NO_SPACE    ? ENOSPC
                                                    : EIO;

    record(io, IO_ERROR, &error, sizeof error);
}

/* Opening and closing. A file is defined during a pause too, since it may outlast it. */

struct file_call file_opening(struct mpi_call *call, const char *name)
{
    struct open_file *file = NULL;

    if (call->is_outermost && name != NULL && tprof_collects(TPROF_COLLECT_IO))
        file = memory_zeroed(sizeof *file + strlen(name) + 1);
    if (file != NULL) {
        memcpy(file->name, name, strlen(name) + 1);
        file->recorded = (struct tprof_mpi_file){tprof_new_handle(), file->name};
    }
    return begin(call, file);
}

static uint32_t flags_of(int mode)
{
    uint32_t flags = mode & MPI_MODE_RDWR ? O_RDWR : mode & MPI_MODE_WRONLY ? O_WRONLY : O_RDONLY;

    return flags | (mode & MPI_MODE_CREATE ? O_CREAT : 0) | (mode & MPI_MODE_EXCL ? O_EXCL : 0) |
           (mode & MPI_MODE_APPEND ? O_APPEND : 0);
}

/* Returns the name that the I/O adapter gives the same file. MPI allows a name to start with a
 * prefix for the file system, such as "ufs:". */
static const char *canonical_name(const char *name, char path[PATH_MAX])
{
    int saved_errno = errno;
    const char *colon = strchr(name, ':');
    bool is_held = tprof_hold();
    bool is_found =
        realpath(name, path) != NULL || (colon != NULL && realpath(colon + 1, path) != NULL);

    if (is_held)
        tprof_release();
    errno = saved_errno;
    return is_found ? path : name;
}

static struct io_opening define(const struct file_call *io, MPI_Comm handle, int mode)
{
    char path[PATH_MAX];
    const char *name = canonical_name(io->file->name, path);
    const struct comm *comm = comm_find(handle);
    struct io_definition definition = {
        .handle = handle_of(io),
        .original = IO_NO_HANDLE,
        .parent = IO_NO_HANDLE,
        .comm = comm != NULL ? comm->identity.id : IO_NO_COMM,
        .flags = flags_of(mode),
        .layer = IO_MPI,
        .is_inherited = io->call->thread == NULL,
        .deletes_on_close = (mode & MPI_MODE_DELETE_ON_CLOSE) != 0,
    };
    uint32_t like = tprof_define_handle(&definition, name);

    io->file->recorded.handle = definition.handle;
    return (struct io_opening){definition.handle, like};
}

static void record_failed_opening(const struct file_call *io, int result)
{
    char folder[PATH_MAX];
    const char *name = io->file->name;
    bool is_relative = *name != '/' && canonical_name(".", folder) == folder;
    struct io_subject subject = {
        IO_NO_HANDLE,
        tprof_path_id(is_relative ? tprof_path_id(IO_NO_PATH, folder) : IO_NO_PATH, name)};

    record(io, IO_SUBJECT, &subject, sizeof subject);
    record_failure(io, result);
}

void file_opened(const struct file_call *io, MPI_Comm comm, int mode, const MPI_File *handle,
                 int result)
{
    file_used(io->call);
    if (io->file == NULL || result != MPI_SUCCESS) {
        if (io->file != NULL && io->call->thread != NULL)
            record_failed_opening(io, result);
        memory_free(io->file);
        return;
    }

    struct io_opening opening = define(io, comm, mode);

    record(io, IO_OPEN, &opening, sizeof opening);
    io->file->handle = *handle;
    table_add_locking(&files, &io->file->entry, KEY(io->file->handle));
}

/* The file is forgotten before MPI closes it, since another thread may get its handle. */
struct file_call file_closing(struct mpi_call *call, const MPI_File *handle)
{
    return begin(call, handle != NULL ? table_take_locking(&files, KEY(*handle)) : NULL);
}

void file_closed(const struct file_call *io, int result)
{
    struct io_reference reference = {handle_of(io)};

    file_used(io->call);
    if (io->file != NULL && result != MPI_SUCCESS) {
        table_add_locking(&files, &io->file->entry, KEY(io->file->handle));
        return;
    }
    call_returned(io->call);
    record(io, IO_CLOSE, &reference, sizeof reference);
    memory_free(io->file);
}

struct file_call file_use(struct mpi_call *call, MPI_File handle)
{
    return begin(call, table_find_locking(&files, KEY(handle)));
}

struct file_call file_examine(struct mpi_call *call, MPI_File handle)
{
    struct file_call io = file_use(call, handle);
    struct io_subject subject = {handle_of(&io), IO_NO_PATH};

    record(&io, IO_SUBJECT, &subject, sizeof subject);
    return io;
}

void file_examined(const struct file_call *io, int result)
{
    file_used(io->call);
    record_failure(io, result);
}

/* Offsets are in the units of the file's view, as MPI has them. */
void file_sought(const struct file_call *io, MPI_Offset offset, int whence,
                 int (*position)(MPI_File, MPI_Offset *), int result)
{
    uint32_t origin = whence == MPI_SEEK_SET   ? SEEK_SET
                      : whence == MPI_SEEK_CUR ? SEEK_CUR
                                               : SEEK_END;
    struct io_seek seek = {handle_of(io), origin, offset, IO_FAILED};
    bool is_recorded = io->file != NULL && io->call->thread != NULL && result == MPI_SUCCESS;

    if (is_recorded &&
        (origin == SEEK_SET || (position && position(io->file->handle, &offset) == MPI_SUCCESS)))
        seek.result = (uint64_t)offset;
    file_used(io->call);
    record(io, IO_SEEK, &seek, sizeof seek);
}

/* Reading and writing */

MPI_Status *file_status(struct mpi_call *call, MPI_Status *status)
{
    call->status = (MPI_Status){0};
    return call_status(call, status);
}

uint64_t file_request_bytes(const struct mpi_call *call, MPI_Count count, MPI_Datatype type)
{
    return call->thread != NULL && KEY(type) != 0 ? bytes_of(count, type) : 0;
}

/* The count is limited to `asked`, since a status that the library did not fill in may hold
 * anything. */
static uint64_t moved_bytes(const MPI_Status *status, uint64_t asked)
{
    uint64_t moved = asked > 0 && status != NULL ? status_bytes(status) : asked;

    return moved < asked ? moved : asked;
}

struct file_call file_access(struct mpi_call *call, MPI_File handle, enum io_mode mode,
                             enum access_kind access, uint64_t asked)
{
    struct file_call io = file_use(call, handle);
    struct io_operation operation = {handle_of(&io), mode, access == COLLECTIVE, asked, 0};

    io.asked = asked;
    record(&io, IO_BEGIN, &operation, sizeof operation);
    return io;
}

void file_accessed(const struct file_call *io, const MPI_Status *status, int result)
{
    struct io_outcome outcome = {.handle = handle_of(io), .moved = IO_FAILED};

    file_used(io->call);
    if (result == MPI_SUCCESS)
        outcome.moved = moved_bytes(status, io->asked);
    record(io, IO_END, &outcome, sizeof outcome);
}

/* `status` is NULL if the program will never learn the outcome. */
static void record_completion(const struct mpi_call *call, const struct io_operation *operation,
                              bool has_failed, const MPI_Status *status)
{
    struct io_outcome outcome = {.handle = operation->handle, .id = operation->id};

    outcome.deed = operation->mode < IO_MODES ? io_deed_of(operation->mode, operation->asked) : 0;
    outcome.moved = has_failed ? IO_FAILED : moved_bytes(status, operation->asked);
    call_record(call, IO_COMPLETE, &outcome, sizeof outcome);
}

static void end_request(const struct mpi_call *call, const struct request *request,
                        enum request_outcome outcome, const MPI_Status *status)
{
    struct io_operation operation;

    memcpy(&operation, request->words, sizeof operation);
    record_completion(call, &operation, outcome == REQUEST_CANCELLED,
                      outcome == REQUEST_DONE ? status : NULL);
}

void file_posted(const struct file_call *io, enum io_mode mode, enum access_kind access,
                 MPI_Count count, MPI_Datatype type, const MPI_Request *request, int result)
{
    static const struct request_kind kind = {.end = end_request};
    struct request model = {.kind = io->file != NULL ? &kind : NULL};
    struct io_operation operation = {handle_of(io), mode, access == COLLECTIVE, 0, 0};

    _Static_assert(sizeof operation <= sizeof model.words, "a request holds its operation");
    file_used(io->call);
    if (result != MPI_SUCCESS)
        return;
    operation.asked = bytes_of(count, type);
    operation.id = __atomic_fetch_add(&operations, 1, __ATOMIC_RELAXED);
    record(io, IO_ISSUE, &operation, sizeof operation);
    if (io->call->thread == NULL)
        operation.mode = IO_MODES; /* it was not recorded */
    if (request != NULL) {
        memcpy(model.words, &operation, sizeof operation);
        request_posted(io->call, &model, request);
    } else if (io->file != NULL) {
        io->file->is_split = io->call->thread != NULL;
        io->file->split = operation;
    }
}

void file_split_ended(const struct file_call *io, const MPI_Status *status, int result)
{
    file_used(io->call);
    if (io->file == NULL || !io->file->is_split)
        return;
    io->file->is_split = false;
    call_returned(io->call);
    record_completion(io->call, &io->file->split, result != MPI_SUCCESS, status);
}
