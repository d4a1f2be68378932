/* What the files of sums/ share. sums.c reads the events, calls.c keeps the stack, slices.c ends
 * the slices, state.c writes the state, and each family of records has a file. */
#ifndef TPROF_SUMS_SUMMER_H
#define TPROF_SUMS_SUMMER_H
#include "common/format/mpi.h"
#include "common/format/samples.h"
#include "common/sums/devices.h"
#include "common/sums/io.h"
#include "common/sums/rows.h"
#include "common/sums/slots.h"
#include "common/sums/sums.h"

/* An open call or scope. A scope's time is its call's own time. */
struct open_path {
    uint64_t enter, children;
    uint32_t row;
    /* The code of the exit that the fast path may end it with. The members below are set only if
     * this is 0, which path_in_full sees to. */
    uint32_t fast_exit;
    uint64_t calls;
    uint64_t accounted; /* its own ticks that are in its row already */
    uint32_t charge;    /* a fact of file I/O that gets its time, or 0 */
    uint16_t kind;      /* of the record that opened a scope */
    union {
        uint64_t payload[2]; /* of that record */
        struct {             /* of a call with a charge */
            uint64_t charged_until;
            uint32_t awaited; /* the fact of a blocking operation that has not ended, or 0 */
        };
    };
};

/* What the records of the open MPI call have said, for the row that will get its time. */
struct mpi_open_call {
    uint64_t posted; /* the last receive or collective that it has posted, if it has no subject */
    struct totals_subject subject;
    uint32_t has_subject;
    uint64_t depth; /* its place in the stack, or 0 if there is no such call */
};

struct mpi_sums {
    struct spool_mpi_state state;
    struct mpi_open_call call;
    struct slots pending, channels;
    struct spool_pending started_in;    /* for the next end of a request, if its kind is set */
    struct spool_collective collective; /* that is open */
    bool is_in_collective, is_used;
};

struct sample_sums {
    struct samples_clock clock;
    bool has_clock;
    uint32_t depth;
    uint64_t addresses[SAMPLES_MAX_DEPTH];
    uint32_t rows[SAMPLES_MAX_DEPTH];
};

struct sums {
    struct sums_owner owner;
    struct rows rows;
    ARRAY(struct open_path) stack; /* the first stands for the time outside any call */
    size_t paths;                  /* how many rows are calls */

    /* As in an archive, no two entries or exits share a tick, and the time never falls. */
    uint64_t stream_time; /* the time that the next event's delta counts from */
    uint64_t last_call;   /* of the latest entry or exit */
    uint64_t reached;     /* the fast path leaves this behind: use sums_time */
    bool has_begun;

    uint64_t calls;    /* how many the next entry stands for */
    bool has_left;     /* the latest event was the exit from `previous`, and not its entry */
    uint32_t previous; /* the row that was entered or left last */
    const struct throttled_list *throttled; /* the newest that the rows know of */
    bool is_paused;
    uint64_t paused_since;
    uint64_t counters[TPROF_MAX_COUNTERS];
    size_t counter_count;

    uint64_t slice_begin;
    uint32_t edge;                     /* the next one in the schedule */
    uint32_t first_edge;               /* the first after the slice's beginning */
    struct process_rows *process_rows; /* may be NULL */
    uint64_t stride; /* a large slice makes the next one this many times as long */
    uint64_t step;   /* the longest that a slice has been meant to be, in positions */
    word_array slice, state;

    struct mpi_sums mpi;
    struct io_sums io;
    struct device_sums devices;
    struct sample_sums samples;
};

/* A record's payload, which is padded to whole words. */
struct payload {
    uint16_t kind;
    size_t size;
    const void *data;
};

/* The payload as a `const type *`, or NULL if it is too short for one. */
#define PAYLOAD_AS(payload, type)                                                                  \
    ((payload)->size >= sizeof(type) ? (const __typeof__(type) *)(payload)->data : NULL)

static inline struct open_path *top_path(const struct sums *sums)
{
    return &sums->stack.items[sums->stack.count - 1];
}

static inline struct row *row_of(const struct sums *sums, const struct open_path *path)
{
    return &sums->rows.all.items[path->row];
}

static inline bool is_scope(const struct sums *sums, const struct open_path *path)
{
    return row_of(sums, path)->totals.kind >= TOTALS_FORK;
}

/* The innermost open call, or the first of the stack. */
static inline struct open_path *top_call(const struct sums *sums)
{
    struct open_path *path = top_path(sums);

    while (is_scope(sums, path))
        path--;
    return path;
}

/* Takes a call off the fast path, so that all its members may be used. */
static inline struct open_path *path_in_full(struct open_path *path)
{
    if (path->fast_exit != 0)
        *path = (struct open_path){path->enter, path->children, path->row, .calls = 1};
    return path;
}

/* The sums of a row. The pointer holds until a row is added. */
static inline struct totals_values *values_of(const struct sums *sums, uint32_t row)
{
    return &sums->rows.all.items[row].totals.values;
}

/* The row of a fact of the innermost call. */
static inline uint32_t fact_row(struct sums *sums, unsigned kind, unsigned variant, uint32_t id,
                                uint32_t other)
{
    return rows_find(&sums->rows, top_call(sums)->row, kind, variant, id, other);
}

static inline struct totals_values *fact(struct sums *sums, unsigned kind, unsigned variant,
                                         uint32_t id, uint32_t other)
{
    return values_of(sums, fact_row(sums, kind, variant, id, other));
}

static inline struct totals_values *extent_of(struct sums *sums)
{
    return values_of(sums, rows_find(&sums->rows, 0, TOTALS_EXTENT, 0, 0, 0));
}

/* Counts `calls` calls that took `own` ticks in all. */
static inline void count_calls(struct totals_values *values, uint64_t calls, uint64_t own)
{
    unsigned __int128 square = (unsigned __int128)own * own;

    square = calls > 1 ? square / calls : square;
    if (UNLIKELY(__builtin_add_overflow(values->squares[0], (uint64_t)square, &values->squares[0])))
        values->squares[1]++;
    if (UNLIKELY(square >> 64 != 0))
        values->squares[1] += (uint64_t)(square >> 64);
    values->count += calls;
    values_see(values, own);
}

/* calls.c. These act at the time that the sums have reached. */
void calls_enter(struct sums *sums, uint32_t region);
void calls_leave(struct sums *sums, uint32_t region);
void calls_open_scope(struct sums *sums, uint32_t row, const struct payload *record);
/* Closes calls and scopes until the stack has `count`. */
void calls_close_to(struct sums *sums, size_t count);
/* Tells the rows of the regions that were throttled since the last call. */
void calls_see_throttled(struct sums *sums);
/* Adds to the rows what the open calls have taken so far. */
void calls_settle(struct sums *sums);
void calls_pause(struct sums *sums, bool is_paused);

/* slices.c */
void slices_begin(struct sums *sums, uint64_t time);
/* The time of the next edge, or UINT64_MAX. */
uint64_t slices_next_edge(const struct sums *sums);
/* Moves on to `time`, past the edges and the ends of throttled calls before it. */
void slices_advance(struct sums *sums, uint64_t time);

/* state.c */
void state_add(struct sums *sums, uint16_t kind, const void *payload, size_t size);
void state_restore(struct sums *sums, const struct payload *record);

/* The families. Each sums one record, and adds its part to the state. */
void threads_sum(struct sums *sums, const struct payload *record);
void mpi_sum(struct sums *sums, const struct payload *record);
/* The call at `path`, which is that of sums->mpi.call, has ended after `own` ticks of its own. */
void mpi_end_call(struct sums *sums, const struct open_path *path, uint64_t own);
void mpi_add_state(struct sums *sums);
void memory_sum(struct sums *sums, const struct payload *record);
void samples_sum(struct sums *sums, const struct payload *record);
void samples_add_state(struct sums *sums);
void io_sum(struct sums *sums, const struct payload *record);
void io_add_state(struct sums *sums);
void devices_sum(struct sums *sums, const struct payload *record);
void devices_add_state(struct sums *sums);

#endif
