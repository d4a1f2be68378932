/* The I/O handles that one process has defined, and their flags in OTF2's terms. Both steps read
 * them from the digest. */
#ifndef TPROF_CONVERT_FAMILIES_IO_HANDLES_H
#define TPROF_CONVERT_FAMILIES_IO_HANDLES_H
#include "common/base/map.h"
#include "common/format/io.h"
#include "tools/convert/records.h"

#include <otf2/otf2.h>

struct handle_entry {
    struct io_definition definition; /* a duplicate's is filled in from its original */
    const char *path;                /* points into the digest */
    bool is_opened, is_used;         /* set while the events are converted */
    /* Each opening of a shared handle that the events have becomes a copy of it. The shared handle
     * has the index of the newest that is open, and each copy that of the one before it. */
    uint32_t open_copy, copy_of; /* or IO_NO_HANDLE */
};

/* The handles that one process has defined, in the order of their definitions. */
struct handle_table {
    struct map ids; /* from the process's number to the index in `handles` */
    ARRAY(struct handle_entry) handles;
};

/* Leaves out a definition that is damaged, or whose number is not below `limit`. */
void handle_table_read(struct handle_table *table, const struct records *digest, uint64_t limit);
/* Gives each handle its index as its number, in its definition here and in the digest. A forked
 * child goes on with its parent's numbers, which would make its mapping table as long as the
 * parent's. handle_table_find still takes the process's numbers. */
void handle_table_renumber(struct handle_table *table, struct records *digest);
/* Returns IO_NO_HANDLE if the handle is not defined. */
uint32_t handle_table_index(const struct handle_table *table, uint32_t handle);
struct handle_entry *handle_table_find(const struct handle_table *table, uint32_t handle);
/* Adds a handle for one opening of the shared one at `index`, and returns its index. */
uint32_t handle_table_copy(struct handle_table *table, uint32_t index);
void handle_table_free(struct handle_table *table);

OTF2_IoAccessMode io_access_mode(const struct io_definition *definition);
OTF2_IoCreationFlag io_creation_flags(const struct io_definition *definition);
OTF2_IoStatusFlag io_status_flags(const struct io_definition *definition);

#endif
