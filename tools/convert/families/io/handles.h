/* What the two steps of the I/O family share. */
#ifndef TPROF_CONVERT_FAMILIES_IO_HANDLES_H
#define TPROF_CONVERT_FAMILIES_IO_HANDLES_H
#include "common/format/io.h"
#include "tools/convert/families/family.h"

struct handle_entry {
    struct io_definition definition; /* a duplicate's is filled in from its original */
    const char *path;                /* within the digest */
    bool is_opened, is_used;         /* for the table's user */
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

/* Only in a digest, with an io_reference: the handle is used, but its opening was lost. */
#define IO_OPENED_UNSEEN TPROF_KIND(TPROF_FAMILY_IO, 128)

/* A process's own number for TPROF::FETCHED_BYTES, past those of the core and of devices. */
#define IO_ATTRIBUTE_FETCHED 16

void *io_convert_begin(struct conversion *conversion);
void io_convert_record(void *state, struct timeline *timeline, const struct record *record);
void io_convert_end(void *state, struct conversion *conversion);

#endif
