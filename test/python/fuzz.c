/* Gives arbitrary bytes to the decoders of Python's line tables and texts. */
#include "libtrace/sampler/python/line_table.h"
#include "libtrace/sampler/python/text.h"

#include <stdlib.h>
#include <string.h>

struct choices {
    uint32_t first_line;
    uint16_t offset;
    uint8_t room, width;
};

static void decode_lines(const struct line_table *table, size_t offset)
{
    if ((line_in_3_6_table(table, offset) | line_in_3_10_table(table, offset) |
         line_in_3_11_table(table, offset)) > INT32_MAX)
        abort();
}

static void encode_text(const struct python_text *text, size_t room)
{
    char *encoded = malloc(room);

    if (encoded == NULL || python_text_encode(text, encoded, room) != strlen(encoded) ||
        python_text_hash(text, 0) == python_text_hash(text, 1))
        abort();
    free(encoded);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct choices choices;

    if (size < sizeof choices)
        return 0;
    memcpy(&choices, data, sizeof choices);
    data += sizeof choices;
    size -= sizeof choices;

    unsigned width = 1U << choices.width % 3;

    decode_lines(&(struct line_table){data, size, choices.first_line}, choices.offset);
    encode_text(&(struct python_text){data, size / width, width}, choices.room + 1U);
    return 0;
}
