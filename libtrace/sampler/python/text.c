#include "libtrace/sampler/python/text.h"

#include <stdbool.h>

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 29;
}

uint64_t python_text_hash(const struct python_text *text, uint64_t hash)
{
    const uint8_t *bytes = text->characters;
    size_t size = text->length * text->width, at = 0;
    uint64_t word;

    hash = mix(hash, size << 3 | text->width);
    for (; at + sizeof word <= size; at += sizeof word) {
        __builtin_memcpy(&word, bytes + at, sizeof word);
        hash = mix(hash, word);
    }
    for (word = 0; at < size; at++)
        word = word << 8 | bytes[at];
    return mix(hash, word);
}

static uint32_t character_at(const struct python_text *text, size_t index)
{
    return text->width == 1   ? ((const uint8_t *)text->characters)[index]
           : text->width == 2 ? ((const uint16_t *)text->characters)[index]
                              : ((const uint32_t *)text->characters)[index];
}

static bool is_escaped_byte(uint32_t character)
{
    return character >= 0xdc80 && character <= 0xdcff;
}

static size_t encoded_size(uint32_t character)
{
    if (character < 0x80 || is_escaped_byte(character))
        return 1;
    return character < 0x800 ? 2 : character < 0x10000 ? 3 : 4;
}

static void encode(uint32_t character, char *into, size_t size)
{
    static const uint8_t FIRST_BITS[] = {0, 0, 0xc0, 0xe0, 0xf0};

    for (size_t i = size - 1; i > 0; i--, character >>= 6)
        into[i] = (char)(0x80 | (character & 0x3f));
    into[0] = (char)(FIRST_BITS[size] | character);
}

size_t python_text_encode(const struct python_text *text, char *into, size_t room)
{
    size_t used = 0;

    for (size_t i = 0; i < text->length; i++) {
        uint32_t character = character_at(text, i);
        bool is_surrogate = character >= 0xd800 && character <= 0xdfff;

        if (character == 0 || character > 0x10ffff || (is_surrogate && !is_escaped_byte(character)))
            character = '?';

        size_t size = encoded_size(character);

        if (used + size >= room)
            break;
        encode(character, into + used, size);
        used += size;
    }
    into[used] = '\0';
    return used;
}
