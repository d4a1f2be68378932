/* What converting leaves for assembling: a process's header, its definitions and a summary of each
 * location, in one file with a checksum. */
#ifndef TPROF_CONVERT_DIGEST_H
#define TPROF_CONVERT_DIGEST_H
#include "common/format/process.h"
#include "tools/convert/records.h"

/* The payload of SPOOL_LOCATION. Its events are in `stream`.evt. */
struct spool_location {
    uint64_t events, first_time, last_time;
    uint32_t stream;
    uint32_t last_function, last_mpi_call; /* regions that were open when it stopped short, or 0 */
    uint32_t unused;
    struct spool_stream header;
};

bool digest_exists(const char *folder);

/* The file appears whole or not at all. */
bool digest_write(const char *folder, const struct spool_process *header,
                  const struct records *digest);

/* False if it is missing or damaged. */
bool digest_read(const char *folder, struct spool_process *header, struct records *digest);

#endif
