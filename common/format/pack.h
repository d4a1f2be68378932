/* How words are packed in a stream's N.spool file. Most bytes of most events are zero, and writing
 * them would cost the program more than leaving them out does.
 *
 * The words are cut into blocks of up to PACK_BLOCK. "Plane" N of a block is byte N of each of its
 * words, where byte 0 is the least significant. A block is stored as:
 *   - one byte with the number of words;
 *   - one byte in which bit N is set if plane N is not all zeros;
 *   - those planes, in rising order. */
#ifndef TPROF_FORMAT_PACK_H
#define TPROF_FORMAT_PACK_H
#include <stddef.h>
#include <stdint.h>

#define PACK_BLOCK ((size_t)128)
/* The most bytes that this many words can take. */
#define PACK_BOUND(words) ((words)*8 + 2 * ((words) / PACK_BLOCK + 1))

/* Packs `count` words into `bytes`, which has room for PACK_BOUND(count). Returns the size. */
size_t pack(const uint64_t *words, size_t count, uint8_t *bytes);

/* Reads one block from at most `size` bytes into `words`, which has room for PACK_BLOCK. Sets
 * `*count` to its words, and returns its size in bytes, or 0 if the bytes are not a whole block. */
size_t unpack_block(const uint8_t *bytes, size_t size, uint64_t *words, size_t *count);

#endif
