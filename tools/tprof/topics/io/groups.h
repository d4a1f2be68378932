/* Sums the entries of file I/O into the rows of a table. */
#ifndef TPROF_TOPICS_IO_GROUPS_H
#define TPROF_TOPICS_IO_GROUPS_H
#include "common/format/io.h"
#include "tools/tprof/topics/io/entries.h"

/* The fewest bytes in an io_size_class. */
uint64_t io_class_minimum(unsigned size_class);

struct io_totals {
    uint64_t calls[IO_ACTIVITIES], ticks[IO_ACTIVITIES];
    uint64_t bytes[IO_DIRECTIONS];
    /* What the layer below did for these calls. Its time is a part of `ticks`. */
    struct {
        uint64_t calls[IO_ACTIVITIES], bytes[IO_DIRECTIONS], ticks;
    } lower;
    uint64_t fetched_bytes; /* what stdio read from the kernel to serve its calls */
    uint64_t mapped_bytes;
    uint64_t failures; /* of reads, writes and flushes */
    uint64_t metadata_failures;
    /* Small reads and writes, and their time with that of the small flushes and seeks. */
    uint64_t small_calls[IO_DIRECTIONS], small_bytes[IO_DIRECTIONS], small_ticks[IO_DIRECTIONS];
    uint64_t sizes[IO_DIRECTIONS][IO_SIZE_CLASSES]; /* requests */
};

/* Both directions together, of calls or of bytes. */
static inline uint64_t io_both(const uint64_t *values)
{
    return values[IO_READING] + values[IO_WRITING];
}

uint64_t io_calls(const struct io_totals *totals);
uint64_t io_ticks(const struct io_totals *totals);
uint64_t io_lower_calls(const struct io_totals *totals);
uint64_t io_metadata_calls(const struct io_totals *totals);
uint64_t io_metadata_ticks(const struct io_totals *totals);

struct io_row {
    struct io_key key; /* a member that the row is summed over is NONE */
    struct io_totals totals;
    bool has_handle;        /* false if only calls such as stat were made */
    const char *layer;      /* the identification of its handles' paradigm; NULL if they differ */
    uint32_t processes;     /* how many took part */
    uint64_t slowest_ticks; /* the time of the one that took longest */
};

enum io_grouping {
    IO_BY_FILE = 1, /* leaves out the calls without a file */
    IO_BY_PROCESS = 2,
    IO_BY_CALLER = 4, /* the calling function and the site */
    IO_BY_CALL = 8,
    IO_BY_LOWER_CALL = 16, /* has only the layer below, and is ordered by its time */
    IO_ONLY_METADATA = 32,
};

struct io_group {
    uint32_t first, count; /* its part of `order` */
    uint64_t ticks;
};

struct io_groups {
    const struct io_entry *entries;
    unsigned by;
    ARRAY(uint32_t) order;       /* indexes of `entries` */
    ARRAY(struct io_group) list; /* the longest time first */
};

/* `by` is a set of enum io_grouping. */
struct io_groups io_groups_make(const io_entries *entries, unsigned by);
/* The same for the entries that `wanted` accepts. */
typedef bool io_filter(const struct io_entry *entry, const void *context);
struct io_groups io_groups_where(const io_entries *entries, unsigned by, io_filter *wanted,
                                 const void *context);
struct io_row io_group_row(const struct io_groups *groups, const struct io_group *group);
void io_groups_free(struct io_groups *groups);

#endif
