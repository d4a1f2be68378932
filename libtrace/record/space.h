/* How much disk space this process's events may take. The limits are --max-size, the free space of
 * the result's disk, and RLIMIT_FSIZE. */
#ifndef TPROF_RECORD_SPACE_H
#define TPROF_RECORD_SPACE_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/statfs.h>

/* Starts the account at zero, and chooses the size of buffers. `disk` holds the result. */
void space_start(const struct statfs *disk);

/* The size of each stream's buffer in bytes, with its header. */
size_t space_buffer_size(void);

/* Takes space for `size` more bytes of unpacked events, or stops recording and returns false. */
bool space_take(size_t size);
void space_give_back(size_t size);

/* RLIMIT_FSIZE in bytes. A write beyond it would raise SIGXFSZ in the program. */
uint64_t space_file_size_limit(void);

/* Whether that limit leaves room for the smallest buffer. */
bool space_allows_a_buffer(void);

/* Whether a stream of this many words stays within that limit, also once it is converted. */
bool space_file_can_hold(uint64_t words);

#endif
