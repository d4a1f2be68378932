#include "tools/convert/process/pieces.h"

#include "tools/convert/checked_files.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

piece_list pieces_read(const char *folder, uint32_t stream, const char *suffix)
{
    char *name = xasprintf("%" PRIu32 ".%s", stream, suffix);
    size_t size = 0, whole = 0;
    char *bytes = checked_read(folder, name, SIZE_MAX / 2, &size);

    while (bytes != NULL && piece_is_whole((const struct piece *)(bytes + whole), size - whole))
        whole += ((const struct piece *)(bytes + whole))->size;
    free(name);
    return (piece_list){(uint64_t *)bytes, whole / sizeof(uint64_t), whole / sizeof(uint64_t)};
}

void pieces_add(piece_list *list, const struct piece *head, const uint64_t *state,
                const uint64_t *words)
{
    uint64_t *end = ARRAY_RESERVE(*list, list->count + piece_bound(head) / sizeof *end + 1);

    end += list->count;
    list->count += piece_write(head, state, words, (struct piece *)end) / sizeof *end;
}

void pieces_copy(piece_list *list, const struct piece *piece)
{
    size_t words = piece->size / sizeof(uint64_t);

    memcpy(ARRAY_RESERVE(*list, list->count + words) + list->count, piece, piece->size);
    list->count += words;
}

bool pieces_unpack(const struct piece *piece, struct unpacked *into)
{
    uint64_t *words = ARRAY_RESERVE(into->memory, piece->state_words + piece->words + PACK_BLOCK);
    bool is_whole = piece_read(piece, words);

    into->state = (struct words){words, is_whole ? piece->state_words : 0};
    into->words = (struct words){words + into->state.count, is_whole ? piece->words : 0};
    return is_whole;
}
