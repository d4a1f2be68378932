/* How words are stored in a spool file. Most bytes of most events are zero, and writing them costs
 * the program more than leaving them out does.
 *
 * A block holds up to PACK_BLOCK words: one byte with their number, one whose bit N says that some
 * word has a byte N that is not zero, and for each such N that byte of every word. */
#ifndef TPROF_FORMAT_PACK_H
#define TPROF_FORMAT_PACK_H
#include <stddef.h>
#include <stdint.h>

#define PACK_BLOCK ((size_t)128)
/* The most bytes that so many words can take. */
#define PACK_BOUND(words) ((words)*8 + 2 * ((words) / PACK_BLOCK + 1))

/* Returns the number of bytes written. */
size_t pack(const uint64_t *words, size_t count, uint8_t *bytes);

/* Reads one block from at most `size` bytes into `words`, which has room for PACK_BLOCK. Returns
 * the bytes that it took, or 0 if they are no whole block. */
size_t unpack_block(const uint8_t *bytes, size_t size, uint64_t *words, size_t *count);

#endif
