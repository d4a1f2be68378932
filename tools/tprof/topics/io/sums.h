/* Makes the entries of file I/O from one location's totals (common/format/io.h). They are those
 * that analysis.c makes from the same events. */
#ifndef TPROF_TOPICS_IO_SUMS_H
#define TPROF_TOPICS_IO_SUMS_H
#include "tools/tprof/reader/analysis.h"
#include "tools/tprof/topics/io/requests.h"

/* Where the sums of a fact go. */
struct io_target {
    struct io_entry_table *table; /* NULL if the fact does not count */
    uint32_t entry;
    bool is_timed;
};

/* What the facts of an open frame have of its calls and its time. */
struct io_claim {
    uint64_t calls, ticks;
};

/* Time that a fact asks for from the earlier slices of its frame. */
struct io_late_claim {
    struct io_target target;
    size_t depth;
    uint64_t ticks;
};

/* The struct starts zeroed, and must not move. */
struct io_sums_reader {
    struct io_entry_table table;
    struct io_requests requests;
    /* What no fact has of the outermost calls of file I/O, and of inner ones and other MPI calls.
     */
    struct io_entry_table unclaimed, uncounted;
    ARRAY(struct io_claim) claims; /* for each open frame */
    ARRAY(struct io_late_claim) late_claims;
    size_t io_depth;
    struct io_target last; /* of the latest fact of a handle or a path */
    const char *last_layer;
    struct totals_row issuer; /* the latest */
    bool has_batches;
};

void io_sums_enter(struct io_sums_reader *reader, const struct cursor *at,
                   const struct frame *frame);
void io_sums_take(struct io_sums_reader *reader, const struct cursor *at,
                  const struct totals_row *row);
void io_sums_leave(struct io_sums_reader *reader, const struct cursor *at,
                   const struct frame *frame);

/* Adds all that was read to `requests` and `result`, and frees it. */
void io_sums_merge(struct io_sums_reader *reader, struct io_requests *requests,
                   struct io_result *result);

#endif
