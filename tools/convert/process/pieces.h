/* Pieces (common/format/piece.h) in memory: those of a file, or those that the converter makes. */
#ifndef TPROF_CONVERT_PIECES_H
#define TPROF_CONVERT_PIECES_H
#include "common/base/alloc.h"
#include "common/format/piece.h"
#include "common/sums/sums.h"

/* Whole pieces, one after the other. All zeros is empty. Free `items` when done. */
typedef ARRAY(uint64_t) piece_list;

#define EACH_PIECE(piece, list)                                                                    \
    for (const struct piece *piece = (const void *)(list).items;                                   \
         (list).count > 0 && (const uint64_t *)(piece) < (list).items + (list).count;              \
         (piece) = (const void *)((const char *)(piece) + (piece)->size))

/* Reads the file N.`suffix` of a stream, up to the first piece that is not whole. */
piece_list pieces_read(const char *folder, uint32_t stream, const char *suffix);

void pieces_add(piece_list *list, const struct piece *head, const uint64_t *state,
                const uint64_t *words);
void pieces_copy(piece_list *list, const struct piece *piece);

/* A piece's state and words. All zeros is empty. Free `memory.items` when done. */
struct unpacked {
    struct words state, words;
    ARRAY(uint64_t) memory;
};

/* Replaces what `into` held. Returns false, with both parts empty, if the piece is damaged. */
bool pieces_unpack(const struct piece *piece, struct unpacked *into);

#endif
