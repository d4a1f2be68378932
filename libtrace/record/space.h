/* The limits that the system sets on this process's files: the free space of the result's disk,
 * and RLIMIT_FSIZE. */
#ifndef TPROF_RECORD_SPACE_H
#define TPROF_RECORD_SPACE_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/statfs.h>

/* Chooses the size of buffers. `disk` holds the result. */
void space_start(const struct statfs *disk);

/* The size of each stream's buffer in bytes, with its header. */
size_t space_buffer_size(void);

/* How many of `words` this process may keep, so that the disk has room for the whole run's archive
 * beside its spool, and a reserve for the program. Needs the lock. */
uint64_t space_words_on_disk(uint64_t words);

/* RLIMIT_FSIZE in bytes. A write beyond it would raise SIGXFSZ in the program. */
uint64_t space_file_size_limit(void);

/* Whether that limit leaves room for the smallest buffer. */
bool space_allows_a_buffer(void);

/* The room for single events (detail.h) that this limit leaves. */
uint64_t space_room_in_a_file(void);

#endif
