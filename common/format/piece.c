#include "common/format/piece.h"

/* Fletcher's sums, which cost a cycle for each word. The recorder cannot link zlib. */
uint64_t piece_check(const struct piece *piece)
{
    const uint64_t *word = &piece->size, *end = &piece->check + piece->size / sizeof *word;
    uint64_t sum = 1, weighted = 0;

    for (; word < end; word++) {
        sum += *word;
        weighted += sum;
    }
    /* A change in a word's highest bits reaches only those of both sums, where it could cancel. */
    sum = (sum ^ sum >> 32) * UINT64_C(0x9e3779b97f4a7c15);
    return sum ^ sum >> 32 ^ weighted;
}

size_t piece_write(const struct piece *head, const uint64_t *state, const uint64_t *words,
                   struct piece *into)
{
    uint8_t *bytes = (uint8_t *)into;
    size_t size = sizeof *head;

    *into = *head;
    size += pack(state, head->state_words, bytes + size);
    size += pack(words, head->words, bytes + size);
    while (size % sizeof(uint64_t) != 0)
        bytes[size++] = 0;
    into->size = size;
    into->check = piece_check(into);
    return size;
}

bool piece_is_whole(const struct piece *piece, size_t size)
{
    /* A block of zeros takes two bytes. */
    uint64_t most_words = size / 2 * PACK_BLOCK;

    return size >= sizeof *piece && piece->size >= sizeof *piece && piece->size <= size &&
           piece->size % sizeof(uint64_t) == 0 && piece->state_words <= most_words &&
           piece->words <= most_words && piece->check == piece_check(piece);
}

bool piece_read(const struct piece *piece, uint64_t *into)
{
    const uint8_t *next = (const uint8_t *)(piece + 1), *end = (const uint8_t *)piece + piece->size;
    size_t done = 0, words = 0, size = 1;

    for (; done < piece->state_words + piece->words && size > 0; done += words, next += size)
        size = unpack_block(next, (size_t)(end - next), into + done, &words);
    return size > 0 && done == piece->state_words + piece->words;
}
