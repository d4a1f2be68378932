/* The finest sums of file I/O, from which every table is made. A run may have several for each of
 * millions of files, so an entry is small, and the large struct io_totals is made only for the row
 * at hand (groups.h). */
#ifndef TPROF_TOPICS_IO_ENTRIES_H
#define TPROF_TOPICS_IO_ENTRIES_H
#include "tools/tprof/reader/trace.h"

enum io_activity {
    IO_READING,
    IO_WRITING,
    IO_FLUSHING,
    /* The calls from here on move no data, and are the metadata calls. */
    IO_OPENING,
    IO_SEEKING,
    IO_OTHER,
    IO_ACTIVITIES
};
#define IO_DIRECTIONS 2 /* reading and writing */

/* The calls that one process made on one file from one place. */
struct io_key {
    uint32_t file; /* NONE for calls that name none */
    uint32_t process;
    uint32_t caller;     /* the function that the call was made in, or NONE */
    uint32_t site;       /* or NONE */
    uint32_t call;       /* the function that was called, such as `write`, or NONE */
    uint32_t lower_call; /* the function of the layer below that `call` became, or NONE */
};

/* All that the calls of an entry have in common. It has no padding. */
struct io_entry_key {
    /* The identification of the handle's paradigm. NULL for calls such as stat, which do not make
     * their path one of the program's files. */
    const char *layer;
    struct io_key place;
    uint32_t activity;      /* enum io_activity */
    uint16_t size_class;    /* of a read or write */
    int8_t small_direction; /* the direction whose small requests these calls belong to, or -1 */
    /* The calls were made on behalf of the layer above, whose entries have their time too. The
     * layer and the place are that layer's. */
    bool is_lower;
};

struct io_entry {
    struct io_entry_key key;
    uint64_t calls, ticks, failures;
    uint64_t bytes;         /* moved; for IO_OTHER, mapped */
    uint64_t fetched_bytes; /* what stdio read from the kernel to serve the calls */
};

/* Several entries may have the same key. */
typedef ARRAY(struct io_entry) io_entries;

/* Entries that can be found by their keys. A table of all zeros is empty. */
struct io_entry_table {
    io_entries entries;
    struct map by_hash;
};

/* Returns the index of the entry with that key, which is added if it is new. */
uint32_t io_entry_index(struct io_entry_table *table, const struct io_entry_key *key);

/* The same, for the entry itself. That holds until the next one is added. */
struct io_entry *io_entry_for(struct io_entry_table *table, const struct io_entry_key *key);

void io_entry_table_free(struct io_entry_table *table);

/* Moves the entries to the end of `all`, and frees the table. */
void io_entry_table_move(struct io_entry_table *table, io_entries *all);

#endif
