/* The I/O handles that one process has defined, and their flags in OTF2's terms. Both steps read
 * them from the digest. */
#ifndef TPROF_CONVERT_FAMILIES_IO_HANDLES_H
#define TPROF_CONVERT_FAMILIES_IO_HANDLES_H
#include "common/base/intern.h"
#include "common/format/io.h"
#include "common/format/process.h"
#include "tools/convert/records.h"

#include <otf2/otf2.h>

struct handle_entry {
    struct io_definition definition; /* a duplicate's is filled in from its original */
    const char *path;                /* points into the digest */
    bool is_opened, is_used;         /* set while the events are converted */
};

/* The handles that one process has defined, in the order of their definitions. */
struct handle_table {
    struct intern ids; /* from the process's number to the index in `handles` */
    ARRAY(struct handle_entry) handles;
};

/* Leaves out a definition that is damaged. */
void handle_table_read(struct handle_table *table, const struct records *digest,
                       const struct spool_process *header);
struct handle_entry *handle_table_find(const struct handle_table *table, uint32_t handle);
void handle_table_free(struct handle_table *table);

OTF2_IoAccessMode io_access_mode(const struct io_definition *definition);
OTF2_IoCreationFlag io_creation_flags(const struct io_definition *definition);
OTF2_IoStatusFlag io_status_flags(const struct io_definition *definition);

#endif
