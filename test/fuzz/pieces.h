/* Lets a changed piece (common/format/piece.h) get past its checksum. */
#ifndef TEST_FUZZ_PIECES_H
#define TEST_FUZZ_PIECES_H
#include "common/format/piece.h"

/* Repairs the checksums of the pieces in `bytes`, which must be aligned, as far as their sizes are
 * possible. */
static inline void repair_pieces(void *bytes, size_t size)
{
    for (size_t at = 0; size - at >= sizeof(struct piece);) {
        struct piece *piece = (struct piece *)((char *)bytes + at);

        if (piece->size < sizeof *piece || piece->size > size - at ||
            piece->size % sizeof(uint64_t) != 0)
            return;
        piece->check = piece_check(piece);
        at += piece->size;
    }
}

#endif
