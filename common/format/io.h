/* The records of file I/O. Flags and seek origins have the values of open(2) and lseek(2). */
#ifndef TPROF_FORMAT_IO_H
#define TPROF_FORMAT_IO_H
#include "common/format/kinds.h"

#include <stdint.h>

#define IO_NO_HANDLE UINT32_MAX
#define IO_NO_COMM UINT32_MAX
/* In place of a byte count or an offset. */
#define IO_FAILED UINT64_MAX

enum io_kind {
    IO_DEFINE_HANDLE = TPROF_KIND(TPROF_FAMILY_IO, 0), /* io_definition, then the file's path */
    IO_OPEN,                                           /* io_reference; also for a duplicate */
    IO_CLOSE,                                          /* io_reference */
    IO_SEEK,                                           /* io_seek */
    IO_TRANSFER, /* io_transfer: begins now and ends with the call around it */
    IO_BEGIN,    /* io_operation: blocks until the next IO_END */
    IO_END,      /* io_outcome */
    IO_ISSUE,    /* io_operation: goes on until the IO_COMPLETE with its id, on any thread */
    IO_COMPLETE, /* io_outcome */
    IO_FETCH, /* uint64_t: the bytes that stdio took from the kernel for the next transfer or seek
               */
};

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
    uint32_t original; /* what it duplicates, in which case it has no path; or IO_NO_HANDLE */
    uint32_t parent;   /* the handle of the layer above, or IO_NO_HANDLE */
    uint32_t comm;     /* or IO_NO_COMM */
    uint32_t flags;
    uint8_t layer;
    uint8_t is_inherited; /* it was not seen being opened, and has no IO_OPEN */
    uint16_t deletes_on_close;
};

struct io_reference {
    uint32_t handle;
};

struct io_seek {
    uint32_t handle, whence;
    int64_t offset;
    uint64_t result;
};

struct io_transfer {
    uint32_t handle, mode;
    uint64_t asked, moved;
};

struct io_operation {
    uint32_t handle;
    uint16_t mode, is_collective;
    uint64_t asked;
    uint64_t id; /* of an IO_ISSUE: unique in the process */
};

struct io_outcome {
    uint64_t moved, id;
    uint32_t handle, unused;
};

#endif
