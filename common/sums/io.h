/* What the sums of file I/O keep from one event to the next. */
#ifndef TPROF_SUMS_IO_H
#define TPROF_SUMS_IO_H
#include "common/format/io.h"

#include <stdbool.h>

#define IO_KNOWN_HANDLES 256
#define IO_KNOWN_REQUESTS 1024

struct sums;
struct open_path;

/* The tables are indexed by the low bits of an id, so a new entry may replace an older one. */
struct io_sums {
    uint64_t fetched; /* of an IO_FETCH, for the next transfer or seek */
    struct io_recent recent;
    bool has_requests;
    /* So that all openings of a file share their rows. Without its entry, a handle has its own. */
    struct io_opening openings[IO_KNOWN_HANDLES];
    struct io_duplicate duplicates[IO_KNOWN_HANDLES]; /* the first of each original */
    struct io_request requests[IO_KNOWN_REQUESTS];    /* free where the fact's kind is 0 */
};

/* These are for a call that has a charge. The first gives that the call's time so far. */
void io_settle_call(struct sums *sums, struct open_path *path);
void io_end_call(struct sums *sums, struct open_path *path);
/* Adds to the state what gives `path`, which the state has just opened, its charge again. */
void io_add_charge(struct sums *sums, const struct open_path *path);

#endif
