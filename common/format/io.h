/* The records and definitions of file I/O. As in OTF2, a "handle" is one opening of a file: a
 * descriptor, a FILE or an MPI_File. Flags and seek origins have the values of open(2) and
 * lseek(2). */
#ifndef TPROF_FORMAT_IO_H
#define TPROF_FORMAT_IO_H
#include "common/format/kinds.h"
#include "common/format/totals.h"

#include <stdint.h>

#define IO_NO_HANDLE UINT32_MAX
#define IO_NO_PATH UINT32_MAX
#define IO_NO_COMM UINT32_MAX
/* This takes the place of a byte count or an offset if the call failed. */
#define IO_FAILED UINT64_MAX

/* Once a process is past its room for single events, or its definitions would fill that, it defines
 * no more than this many handles for one opening each, files that it opens, or paths that it names.
 * Later openings get "shared" handles, each of which stands for all like openings of a file. Later
 * files and paths are all named IO_OTHER_FILES. */
#define IO_MAX_IDS 4096
#define IO_OTHER_FILES "(other files)"

/* This is added to the `mode` of an io_transfer or the `whence` of an io_seek that the MPI library
 * has made. */
#define IO_BY_MPI (UINT32_C(1) << 16)

/* A request below a page is small, and so is a flush or a seek that follows less than a page of
 * data. */
#define IO_SMALL_BYTES 4096

/* The notes that begin with this say what was not recorded, and `tprof io` repeats them. */
#define IO_UNRECORDED "File I/O "
/* Such a note on a helper. It does not hold in a run whose archive has the helpers. */
#define IO_LEFT_OUT IO_UNRECORDED "of a process named "

/* The kinds that begin with IO_DEFINE are definitions, and the others are records. */
enum io_kind {
    IO_DEFINE_HANDLE = TPROF_KIND(TPROF_FAMILY_IO, 0), /* io_definition, then the file's path */
    IO_OPEN,                                           /* io_opening */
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
    IO_DUPLICATE,   /* io_duplicate; before version 3 of the spool, this was an IO_OPEN */
    /* These occur only in a stream's state (piece.h). */
    IO_STATE_CALL,    /* io_state_call: of the call that the state has just entered */
    IO_STATE_RECENT,  /* io_recent */
    IO_STATE_REQUEST, /* io_request */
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
    uint8_t deletes_on_close;
    uint8_t is_shared;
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

struct io_opening {
    uint32_t handle;
    uint32_t like; /* 1 + an earlier handle of the same file and layer, or 0 */
};

struct io_duplicate {
    uint32_t handle, original;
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
    uint32_t handle;
    uint32_t deed; /* for IO_COMPLETE: the io_deed_of its IO_ISSUE, or 0 if that was not recorded */
};

/* Totals. An I/O call's time goes to the fact of its first record. A "deed" says what was done: it
 * is an enum io_action, with a detail in the bits above. */

enum io_action {
    IO_DID_READ = 1, /* the detail is the io_size_class of the bytes that one call asked for */
    IO_DID_WRITE,    /* the same */
    IO_DID_FLUSH,    /* the detail is the action of the small amount of data before it, or 0 */
    IO_DID_SEEK,     /* the same */
    IO_DID_OPEN,
    IO_DID_CHANGE,  /* a closing or a duplicate; the detail is 1 if it is not its call's first */
    IO_DID_EXAMINE, /* an IO_SUBJECT */
};

#define IO_DEED(action, detail) ((unsigned)(action) | (unsigned)(detail) << 4)
#define IO_ACTION_OF(deed) ((unsigned)(deed)&15)
#define IO_DETAIL_OF(deed) ((unsigned)(deed) >> 4)

/* Class 0 is an empty request; class n is from 4^(n-1) bytes to below 4^n, and the last has no end.
 */
#define IO_SIZE_CLASSES 17

static inline unsigned io_size_class(uint64_t bytes)
{
    unsigned size_class = (totals_size_class(bytes) + 1) / 2;

    return size_class < IO_SIZE_CLASSES ? size_class : IO_SIZE_CLASSES - 1;
}

static inline unsigned io_deed_of(enum io_mode mode, uint64_t asked)
{
    return IO_DEED(IO_DID_READ + mode, mode != IO_FLUSH ? io_size_class(asked) : 0);
}

/* As in totals.h, each comment names a row's `id`, `other` and `variant`, and then its sums. */
enum io_totals_kind {
    /* Handle, none, deed; count of calls, ticks, bytes moved, and `more` that stdio fetched. */
    TOTALS_IO_ON_HANDLE = TOTALS_FIRST_IO,
    TOTALS_IO_ON_PATH, /* the same with a path, which in a result is a file */
    TOTALS_IO_CLAIMED, /* none; count of the calls that ended with their time in one of these facts
                        */
    TOTALS_IO_BATCHES, /* none; count of the entries among those that stood for several calls */
    /* The region that started non-blocking operations, and its caller; no sums. A region of 0 says
     * that this thread did not know. */
    TOTALS_IO_ISSUER,
    TOTALS_IO_COMPLETED, /* below an issuer: handle, none, deed; count, ticks, bytes moved */
    /* These lie below a fact of a handle or a path, and have no ids. */
    TOTALS_IO_ISSUED,  /* count of its operations that were non-blocking */
    TOTALS_IO_FAILED,  /* count */
    TOTALS_IO_MAPPED,  /* bytes */
    TOTALS_IO_EARLIER, /* ticks that its calls had taken in slices before they had a record */
};

/* A fact of a handle or a path. `issuer` and `caller` are those of a TOTALS_IO_COMPLETED. */
struct io_fact {
    uint16_t kind, deed;
    uint32_t id, issuer, caller;
};

struct io_state_call {
    struct io_fact charge;  /* what gets its time */
    struct io_fact awaited; /* that of an IO_BEGIN without an IO_END so far; else its kind is 0 */
    uint64_t charged_until;
};

/* What a thread has moved through one handle since its last flush or seek. */
struct io_recent {
    uint32_t handle, action;
    uint64_t bytes;
};

/* A non-blocking operation that has not completed. */
struct io_request {
    uint64_t id;
    struct io_fact completion;
};

#endif
