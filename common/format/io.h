/* The records and definitions of file I/O. As in OTF2, a "handle" is one opening of a file: a
 * descriptor, a FILE or an MPI_File. Flags and seek origins have the values of open(2) and
 * lseek(2). */
#ifndef TPROF_FORMAT_IO_H
#define TPROF_FORMAT_IO_H
#include "common/format/kinds.h"

#include <stdint.h>

#define IO_NO_HANDLE UINT32_MAX
#define IO_NO_PATH UINT32_MAX
#define IO_NO_COMM UINT32_MAX
/* This takes the place of a byte count or an offset if the call failed. */
#define IO_FAILED UINT64_MAX

/* The notes that begin with this say what was not recorded, and `tprof io` repeats them. */
#define IO_UNRECORDED "File I/O "
/* Such a note on a helper. It does not hold in a run whose archive has the helpers. */
#define IO_LEFT_OUT IO_UNRECORDED "of a process named "

/* The kinds that begin with IO_DEFINE are definitions, and the others are records. */
enum io_kind {
    IO_DEFINE_HANDLE = TPROF_KIND(TPROF_FAMILY_IO, 0), /* io_definition, then the file's path */
    IO_OPEN,                                           /* io_reference; also for a duplicate */
    IO_CLOSE,                                          /* io_reference */
    IO_SEEK,                                           /* io_seek */
    IO_TRANSFER,    /* io_transfer: begins now and ends with the call around it */
    IO_BEGIN,       /* io_operation: blocks until the next IO_END */
    IO_END,         /* io_outcome */
    IO_ISSUE,       /* io_operation: goes on until the IO_COMPLETE with its id, on any thread */
    IO_COMPLETE,    /* io_outcome */
    IO_FETCH,       /* uint64_t: the bytes that stdio really read for the next transfer or seek */
    IO_DEFINE_PATH, /* io_path, then the path as the program gave it */
    IO_SUBJECT,     /* io_subject: what the call around it, which moves no data, was made on */
    IO_ERROR,       /* uint64_t: the errno of the call that has the last IO_SUBJECT */
    IO_MAPPED,      /* uint64_t: the bytes that this call has mapped */
};

/* The interface that a handle belongs to. */
enum io_layer {
    IO_POSIX,
    IO_STDIO,
    IO_MPI,
    IO_LAYERS
};

enum io_mode {
    IO_READ,
    IO_WRITE,
    IO_FLUSH,
    IO_MODES
};

struct io_definition {
    uint32_t handle;
    uint32_t original; /* the handle that it duplicates, and then it has no path; or IO_NO_HANDLE */
    uint32_t parent;   /* the handle of the layer above, or IO_NO_HANDLE */
    uint32_t comm;     /* an MPI_File's communicator, or IO_NO_COMM */
    uint32_t flags;
    uint8_t layer;        /* enum io_layer */
    uint8_t is_inherited; /* it was not seen being opened, and has no IO_OPEN */
    uint16_t deletes_on_close;
};

struct io_path {
    uint32_t id;
    uint32_t folder; /* the earlier path that it is relative to, or IO_NO_PATH */
};

/* At most one member is set. The other is IO_NO_HANDLE or IO_NO_PATH. */
struct io_subject {
    uint32_t handle, path;
};

struct io_reference {
    uint32_t handle;
};

struct io_seek {
    uint32_t handle, whence;
    int64_t offset;  /* as the program gave it */
    uint64_t result; /* the new position */
};

struct io_transfer {
    uint32_t handle, mode; /* `mode` is an enum io_mode */
    uint64_t asked, moved; /* the bytes that were asked for, and those read or written */
};

/* The start of a transfer whose end is a record of its own, with an io_outcome. */
struct io_operation {
    uint32_t handle;
    uint16_t mode, is_collective;
    uint64_t asked;
    uint64_t id; /* for IO_ISSUE: a number that is unique in the process */
};

struct io_outcome {
    uint64_t moved, id;
    uint32_t handle, unused;
};

#endif
