#include "common/format/pack.h"
#include "common/base/compiler.h"

#include <string.h>

/* These functions are inlined, so that the loops of a full block have a fixed length and are
 * vectorised. */

ALWAYS_INLINE void gather(const uint32_t *restrict halves, size_t count, int shift,
                          uint8_t *restrict bytes)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        bytes[i] = (uint8_t)(halves[i] >> shift);
}

ALWAYS_INLINE uint8_t *pack_block(const uint64_t *words, size_t count, uint8_t *block)
{
    uint32_t halves[2][PACK_BLOCK], any[2] = {0, 0};
    uint8_t *next = block + 2, planes = 0;

#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        any[0] |= halves[0][i] = (uint32_t)words[i];
        any[1] |= halves[1][i] = (uint32_t)(words[i] >> 32);
    }
#pragma GCC unroll 8
    for (int plane = 0; plane < 8; plane++) {
        if ((uint8_t)(any[plane / 4] >> 8 * (plane % 4)) != 0) {
            gather(halves[plane / 4], count, 8 * (plane % 4), next);
            planes |= 1 << plane;
            next += count;
        }
    }
    block[0] = (uint8_t)count;
    block[1] = planes;
    return next;
}

size_t pack(const uint64_t *words, size_t count, uint8_t *bytes)
{
    uint8_t *next = bytes;

    for (; count >= PACK_BLOCK; count -= PACK_BLOCK, words += PACK_BLOCK)
        next = pack_block(words, PACK_BLOCK, next);
    if (count > 0)
        next = pack_block(words, count, next);
    return (size_t)(next - bytes);
}

ALWAYS_INLINE void scatter(const uint8_t *restrict bytes, size_t count, int plane,
                           uint64_t *restrict words)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        words[i] |= (uint64_t)bytes[i] << 8 * plane;
}

size_t unpack_block(const uint8_t *bytes, size_t size, uint64_t *words, size_t *count)
{
    if (size < 2 || bytes[0] == 0 || bytes[0] > PACK_BLOCK ||
        size - 2 < bytes[0] * (size_t)__builtin_popcount(bytes[1]))
        return 0;

    const uint8_t *next = bytes + 2;

    *count = bytes[0];
    memset(words, 0, *count * sizeof *words);
    for (int plane = 0; plane < 8; plane++) {
        if ((bytes[1] >> plane & 1) == 0)
            continue;
        if (*count == PACK_BLOCK)
            scatter(next, PACK_BLOCK, plane, words);
        else
            scatter(next, *count, plane, words);
        next += *count;
    }
    return (size_t)(next - bytes);
}
