/* What file I/O cost, by file, process and caller.
 *
 * Only the outermost layer counts: what MPI-IO does through POSIX is kept apart, in `lower_bytes`.
 * Time is that of whole calls, summed over threads. The wait that completes a non-blocking
 * operation counts, the time between does not. */
#ifndef TPROF_TOPICS_IO_RESULT_H
#define TPROF_TOPICS_IO_RESULT_H
#include "tools/tprof/reader/trace.h"

enum io_activity {
    IO_READING,
    IO_WRITING,
    IO_FLUSHING,
    IO_OPENING,
    IO_SEEKING,
    IO_OTHER, /* closing, duplicating, and calls that name no file, such as a failed open */
    IO_ACTIVITIES
};
#define IO_DIRECTIONS 2 /* reading and writing */

/* Class 0 is an empty request; class n is from 4^(n-1) bytes to below 4^n, and the last has no end.
 */
#define IO_SIZE_CLASSES 17
unsigned io_size_class(uint64_t bytes);
uint64_t io_class_minimum(unsigned size_class);

/* A request below a page is small, and so is a flush or a seek that follows less than a page of
 * data. */
#define IO_SMALL_BYTES 4096

struct io_totals {
    uint64_t calls[IO_ACTIVITIES], ticks[IO_ACTIVITIES];
    uint64_t bytes[IO_DIRECTIONS], lower_bytes[IO_DIRECTIONS];
    uint64_t fetched_bytes; /* what stdio read from the kernel to serve its calls */
    uint64_t failures;      /* of reads, writes and flushes */
    /* Small reads and writes, and their time with that of the small flushes and seeks. */
    uint64_t small_calls[IO_DIRECTIONS], small_bytes[IO_DIRECTIONS], small_ticks[IO_DIRECTIONS];
    uint64_t sizes[IO_DIRECTIONS][IO_SIZE_CLASSES]; /* requests */
};

void io_totals_add(struct io_totals *sum, const struct io_totals *part);
uint64_t io_ticks(const struct io_totals *totals);

/* The calls that one process made on one file from one place. */
struct io_key {
    uint32_t file; /* NONE for calls that name none */
    uint32_t process;
    uint32_t caller; /* the function that the call was made in, or NONE */
    uint32_t site;   /* or NONE */
    uint32_t call;   /* the function that was called, such as `write`, or NONE */
};

struct io_row {
    struct io_key key; /* a member that the row is summed over is NONE */
    struct io_totals totals;
    const char *layer;      /* the identification of its handles' paradigm; NULL if they differ */
    uint32_t processes;     /* how many took part */
    uint64_t slowest_ticks; /* the time of the one that took longest */
};

struct io_rows {
    struct io_row *items;
    size_t count, capacity;
};

/* Each list has the longest time first. Only `all` and `processes` include calls without a file. */
struct io_result {
    struct io_row all;
    struct io_rows processes; /* by process */
    struct io_rows files;     /* by file */
    struct io_rows shares;    /* by file and process */
    struct io_rows callers;   /* by file, caller, site and call */
    bool has_batches;         /* some calls were counted but not timed */
};

/* False if there are no figures, rather than 0: the run was told not to record file I/O, or the
 * trace is another tool's and has none. */
bool io_was_collected(const struct trace *trace);

/* Rows with a key each. A table of all zeros is empty. */
struct io_table {
    struct intern keys;
    struct io_rows rows;
};

/* The row holds until the next call. */
struct io_row *io_table_row(struct io_table *table, struct io_key key, const char *layer);
void io_table_free(struct io_table *table);

/* Fills an empty result from rows that have their whole keys. */
void io_result_build(struct io_result *result, const struct io_rows *details);
void io_result_free(struct io_result *result);

#endif
