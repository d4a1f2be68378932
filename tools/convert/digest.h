/* A digest is all that the merge needs to know about a converted process: its header, its
 * definitions and a summary of each of its locations. It is one file with a checksum, and lies
 * beside the process's event files. */
#ifndef TPROF_CONVERT_DIGEST_H
#define TPROF_CONVERT_DIGEST_H
#include "common/format/process.h"
#include "tools/convert/records.h"

/* The payload of SPOOL_LOCATION: the summary of the location whose events are in `stream`.evt. */
struct spool_location {
    uint64_t events, first_time, last_time;
    uint32_t stream;
    /* The innermost regions that were open when the process died or was looked at, or 0. */
    uint32_t last_function, last_mpi_call;
    uint32_t unused;
    struct spool_stream header;
};

/* `name` is one of common/format/names.h. */
void digest_add_property(struct records *digest, const char *name, const char *text);

bool digest_exists(const char *folder);

/* A digest says that its process is converted, so write it in a private folder and move it last. */
bool digest_write(const char *folder, const struct spool_process *header,
                  const struct records *digest);

/* Returns false if the digest is missing or damaged, or if a failure to read it was noted. */
bool digest_read(const char *folder, struct spool_process *header, struct records *digest);

#endif
