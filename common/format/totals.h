/* Totals: the sums of all of a thread's events, for each slice of time (schedule.h).
 *
 * A slice is a tree of rows. Some rows are "paths": the calls of one region from one chain of
 * callers, or an OpenMP scope in such a chain. The others are "facts", which sum one sort of record
 * within the path that is their parent. A call counts in the slice in which it ends, and its time
 * in those in which it passes. doc/format.md describes the files that hold the slices. The numbers
 * here are stored in results: add, never renumber. */
#ifndef TPROF_FORMAT_TOTALS_H
#define TPROF_FORMAT_TOTALS_H
#include "common/format/mpi.h"
#include "common/format/schedule.h"

#include <stddef.h>

#define TOTALS_MAGIC UINT64_C(0x534c41544f545054) /* "TPTOTALS" on a little-endian machine */
#define TOTALS_VERSION 1
#define TOTALS_INDEX "index"

/* A thread has up to this many rows for its call paths, of up to this depth. */
#define TOTALS_MAX_PATHS 100000
#define TOTALS_MAX_DEPTH 512

/* Each comment says what a row's `id`, `other` and `variant` are, and then which sums it has. */
enum totals_kind {
    /* Paths */
    TOTALS_TOP,  /* row 0; ticks outside any call */
    TOTALS_CALL, /* region; count, ticks, squares, least and most of the calls' own time */
    /* The same for calls beyond the limits above, however they nest below the parent. A variant of
     * 1 says that some of their callers have been left out of the parent's path too. */
    TOTALS_SHARED_CALL,
    TOTALS_FORK, /* none */
    TOTALS_TEAM, /* series (in a result, the communicator), index; most is the last instance */
    TOTALS_TASK, /* none; the calls below it are those of explicit tasks */
    TOTALS_LAST_PATH = TOTALS_TASK,

    /* Of a shared call: count is its calls straight from the parent, `more` the calls that it made,
     * and ticks its inclusive time. */
    TOTALS_NESTING = 8,
    TOTALS_PAUSE,    /* ticks of the path's own time */
    TOTALS_COUNTER,  /* metric, its member; count is the counter's growth */
    TOTALS_TEAM_END, /* variant 0 has the last instance that ended in `most`, and 1 its time */

    /* MPI. A size class is 0 for no bytes, and n for 2^(n-1) up to 2^n - 1. */
    /* Communicator, peer, size class; count, bytes, the least and most bytes of one message, and
     * in `ticks` the sum of each totals_size_square. Older results have only the first two. */
    TOTALS_SENT = 16,
    TOTALS_CANCELLED,  /* the same for sends that were taken back */
    TOTALS_RECEIVED,   /* communicator; count and bytes of blocking receives */
    TOTALS_COLLECTIVE, /* communicator, form, operation; count, bytes sent, `more` received */
    /* Communicator, the region that started them, form; count, bytes sent and `more` received of
     * requests that ended here. The bytes of a cancelled send are negative. */
    TOTALS_REQUEST,
    TOTALS_PUT, /* window, target, size class; count and bytes of transfers to it */
    TOTALS_GOT, /* the same from it */
    /* Communicator, the region that started a non-blocking collective or 0, form; count and ticks
     * of the calls that worked on it and ended here, and `least` is when the first began. A call
     * that only posts a receive or a collective is summed where that request ends. */
    TOTALS_ON_COMM,

    /* memory.h has kind 24, and threads.h kind 27. */

    /* Samples. A stack is a chain of frames below a sampler. In a result, a frame's `id` is its
     * calling context and `other` its interrupt generator. */
    TOTALS_SAMPLER = 28, /* source, period */
    TOTALS_FRAME,        /* the lower and the upper half of its code address; count of periods */

    TOTALS_FIRST_IO = 32,     /* io.h has the kinds from here on */
    TOTALS_FIRST_DEVICE = 48, /* and devices.h those from here on */
};

/* Adding two rows adds their sums, and keeps the lower `least` and the higher `most`. */
struct totals_values {
    uint64_t count, ticks;
    union {
        struct {
            uint64_t bytes, more;
        };
        uint64_t squares[2]; /* one number, with its lower half first */
    };
    uint64_t least, most; /* UINT64_MAX and 0 until they have a value */
};

struct totals_row {
    uint32_t parent; /* an earlier row; 0 in row 0 */
    uint16_t kind, variant;
    uint32_t id, other;
    struct totals_values values;
};

static inline bool totals_is_call(unsigned kind)
{
    return kind == TOTALS_CALL || kind == TOTALS_SHARED_CALL;
}

static inline unsigned totals_size_class(uint64_t bytes)
{
    return bytes > 0 ? 64 - (unsigned)__builtin_clzll(bytes) : 0;
}

/* The squares of large sizes lose this many low bits, so that the sum of 2^36 of them fits. */
static inline unsigned totals_square_shift(unsigned size_class)
{
    return size_class > 14 ? 2 * (size_class - 14) : 0;
}

static inline uint64_t totals_size_square(uint64_t bytes)
{
    return (uint64_t)((unsigned __int128)bytes * bytes >>
                      totals_square_shift(totals_size_class(bytes)));
}

/* A "form" tells the collectives on a communicator apart, by their operation and by the size class
 * of what the rank sent or received, whichever is more. These forms are no collectives: */
enum {
    TOTALS_NO_FORM,
    TOTALS_ON_WINDOW,  /* the row has a window in place of the communicator */
    TOTALS_ON_SEVERAL, /* the calls ended requests on several communicators */
    TOTALS_FIRST_FORM,
};

#define TOTALS_SIZE_CLASSES 65

static inline uint16_t totals_form(uint8_t operation, uint64_t sent, uint64_t received)
{
    return (uint16_t)(TOTALS_FIRST_FORM + operation * TOTALS_SIZE_CLASSES +
                      totals_size_class(sent > received ? sent : received));
}

static inline unsigned totals_form_operation(unsigned form)
{
    return (form - TOTALS_FIRST_FORM) / TOTALS_SIZE_CLASSES;
}

static inline unsigned totals_form_size_class(unsigned form)
{
    return (form - TOTALS_FIRST_FORM) % TOTALS_SIZE_CLASSES;
}

/* What an MPI call has worked on, as the key of a row of TOTALS_ON_COMM. */
struct totals_subject {
    uint32_t comm, start, form;
};

/* The subject of a call that has worked on both. */
static inline struct totals_subject totals_join_subjects(struct totals_subject a,
                                                         struct totals_subject b)
{
    if (a.comm != b.comm || a.form == TOTALS_ON_SEVERAL)
        return (struct totals_subject){.form = TOTALS_ON_SEVERAL};
    return a.form == b.form ? a : (struct totals_subject){.comm = a.comm};
}

/* Whether the call that posted a request counts for its communicator, given the thread's latest
 * receive. The sums may have forgotten an old request. */
static inline bool totals_knows_poster(uint64_t request, uint64_t latest_receive)
{
    return request + SPOOL_MPI_OLD_REQUEST > latest_receive;
}

/* A slice's words are this header, and then one column for each word of its rows, which packs
 * better than the rows would. `least` is stored plus 1. A row without sums is left out, unless some
 * row below it has any. The ticks of the paths add up to the slice's length. */
struct totals_slice {
    uint64_t begin, end;
    uint64_t step; /* the stream has an edge at every multiple of this many positions */
    uint64_t rows;
};

#define TOTALS_SLICE_WORDS (sizeof(struct totals_slice) / sizeof(uint64_t))
#define TOTALS_ROW_WORDS (sizeof(struct totals_row) / sizeof(uint64_t))

/* Whether `count` words are one slice. Its rows must still be checked. */
static inline bool totals_slice_is_whole(const struct totals_slice *slice, size_t count)
{
    return count > TOTALS_SLICE_WORDS && slice->rows <= count &&
           count == TOTALS_SLICE_WORDS + slice->rows * TOTALS_ROW_WORDS &&
           slice->begin <= slice->end;
}

static inline struct totals_row totals_row_at(const struct totals_slice *slice, size_t index)
{
    const uint64_t *word = (const uint64_t *)(slice + 1) + index, rows = slice->rows;

    return (struct totals_row){(uint32_t)word[0],
                               (uint16_t)(word[0] >> 32),
                               (uint16_t)(word[0] >> 48),
                               (uint32_t)word[rows],
                               (uint32_t)(word[rows] >> 32),
                               {word[2 * rows],
                                word[3 * rows],
                                {{word[4 * rows], word[5 * rows]}},
                                word[6 * rows] - 1,
                                word[7 * rows]}};
}

static inline void totals_set_row(struct totals_slice *slice, size_t index,
                                  const struct totals_row *row)
{
    uint64_t *word = (uint64_t *)(slice + 1) + index, rows = slice->rows;

    word[0] = row->parent | (uint64_t)row->kind << 32 | (uint64_t)row->variant << 48;
    word[rows] = row->id | (uint64_t)row->other << 32;
    word[2 * rows] = row->values.count;
    word[3 * rows] = row->values.ticks;
    word[4 * rows] = row->values.bytes;
    word[5 * rows] = row->values.more;
    word[6 * rows] = row->values.least + 1;
    word[7 * rows] = row->values.most;
}

/* The index of a result's totals. A process's slices are in a file of their own, and use its own
 * ids and clock. The index says how those map to the archive's, and where each stream's slices lie.
 * Its header is followed by the run's windows: the stretches that all streams have, in ticks since
 * the archive's first event. Then come the entries of the processes, each with its arrays, and last
 * a CRC-32 of it all in one word. */
struct totals_index {
    uint64_t magic;
    uint32_t version, processes;
    uint64_t windows;
    uint64_t detail, length; /* the ticks in those windows, and in the whole run */
};

enum totals_map {
    TOTALS_MAP_REGION,
    TOTALS_MAP_SITE,
    TOTALS_MAP_COMM,
    TOTALS_MAP_WINDOW,
    TOTALS_MAP_HANDLE,
    TOTALS_MAP_FILE,
    TOTALS_MAP_METRIC,
    TOTALS_MAP_CONTEXT,
    TOTALS_MAP_SAMPLER,
    TOTALS_MAPS
};

/* The arrays follow in the order of their lengths here: struct totals_stream, struct schedule_edge,
 * struct totals_stretch, and the maps of uint32_t with zeros up to a whole word. */
struct totals_process {
    uint64_t group; /* its location group, which is also the name of its file */
    uint64_t step;  /* its slices are this many positions long, where no mark divides them */
    uint64_t clock_times[2];
    int64_t clock_offsets[2]; /* as in OTF2's ClockOffset */
    uint32_t streams, edges, stretches;
    uint32_t maps[TOTALS_MAPS];
};

/* At `offset` of the process's file lies a piece (piece.h) with one slice for the stream's whole
 * life. The pieces with its slices follow. */
struct totals_stream {
    uint64_t location, is_samples;
    uint64_t offset, whole_size, size; /* in bytes; the last is of all its pieces */
    uint64_t first, last, paused;      /* the times of its events, and its ticks in pauses */
    uint64_t words;                    /* of all its events, as the recorder had them */
    uint64_t stretches;                /* how many of the process's are its own */
};

/* A time for which the archive has all of a stream's events. It begins at 0 if it has the stream's
 * first event, and ends at UINT64_MAX if it has the last. */
struct totals_stretch {
    uint64_t begin, end;
};

#endif
