/* Writes what OTF2 has no record for: the messages that are missing from a trace, and the mark of a
 * receive that the program had freed. doc/format.md describes both. */
#ifndef TPROF_CONVERT_FAMILIES_MPI_UNRECORDED_H
#define TPROF_CONVERT_FAMILIES_MPI_UNRECORDED_H
#include "common/base/map.h"
#include "common/format/mpi.h"
#include "tools/convert/attributes.h"
#include "tools/convert/families/family.h"

/* This is an archive's only parameter. */
#define UNRECORDED_PARAMETER 0

enum {
    FREED_ATTRIBUTE = FIRST_MPI_ATTRIBUTE,
    KIND_ATTRIBUTE,
    COMM_ATTRIBUTE,
    PEER_ATTRIBUTE,
    TAG_ATTRIBUTE,
    REQUEST_ATTRIBUTE,
    /* Only a summed process has these (late.h). */
    RECEIVED_ATTRIBUTE,
    TAGS_ATTRIBUTE,
    OVERTAKEN_ATTRIBUTE
};

/* A writer of all zeros is empty. */
struct unrecorded_writer {
    bool has_written;
    struct map open_index;               /* from a request to its place in `open` */
    ARRAY(struct spool_unrecorded) open; /* the receives that this thread has posted, not ended */
};

/* The first step */

void unrecorded_write(struct unrecorded_writer *writer, struct timeline *timeline,
                      const struct spool_unrecorded *record);
/* Writes the parameter with the timeline's attributes. */
void unrecorded_write_value(struct unrecorded_writer *writer, struct timeline *timeline,
                            uint64_t value);
/* Returns the attributes for the MpiIrecv of a freed receive. */
OTF2_AttributeList *unrecorded_freed(struct unrecorded_writer *writer, struct timeline *timeline);

/* A receive that has not ended when its thread does, or a gap begins, is written with what it
 * wanted. */
void unrecorded_open_receive(struct unrecorded_writer *writer,
                             const struct spool_posted_message *wanted);
void unrecorded_close_request(struct unrecorded_writer *writer, uint64_t request);
void unrecorded_write_open(struct unrecorded_writer *writer, struct timeline *timeline);

/* Adds SPOOL_MPI_HAS_UNRECORDED to the digest if that is so, and frees the writer. */
void unrecorded_end(struct unrecorded_writer *writer, struct conversion *conversion);

/* The second step, for the processes that have that record */

void unrecorded_map_attributes(struct merged_run *run, struct process *process);
void unrecorded_write_parameter(OTF2_GlobalDefWriter *writer, OTF2_StringRef name);

#endif
