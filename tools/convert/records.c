#include "tools/convert/records.h"

#include "common/format/core.h"

#include <stdlib.h>
#include <string.h>

const char *record_text(const struct record *record, size_t offset)
{
    const char *bytes = record->data;

    if (offset >= record->size || memchr(bytes + offset, '\0', record->size - offset) == NULL)
        return "";
    return bytes + offset;
}

bool records_next(const struct records *records, size_t *cursor, struct record *record)
{
    if (*cursor >= records->words.count)
        return false;

    const uint64_t *word = &records->words.items[*cursor];
    size_t size = *word >> 32;

    if (SPOOL_WORDS(size) >= records->words.count - *cursor)
        return false;
    *record = (struct record){(uint16_t)*word, size, word + 1};
    *cursor += 1 + SPOOL_WORDS(size);
    return true;
}

void records_add(struct records *records, uint16_t kind, const void *head, size_t head_size,
                 const void *tail, size_t tail_size)
{
    size_t size = head_size + tail_size, words = 1 + SPOOL_WORDS(size);
    uint64_t *word = ARRAY_RESERVE(records->words, records->words.count + words);

    word += records->words.count;
    word[words - 1] = 0;
    word[0] = (uint64_t)size << 32 | kind;
    if (head_size > 0)
        memcpy(word + 1, head, head_size);
    if (tail_size > 0)
        memcpy((char *)(word + 1) + head_size, tail, tail_size);
    records->words.count += words;
}

void records_free(struct records *records)
{
    free(records->words.items);
    *records = (struct records){0};
}
