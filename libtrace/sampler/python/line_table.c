#include "libtrace/sampler/python/line_table.h"

#include <stdbool.h>

static uint32_t line_or_none(int64_t line)
{
    return line > 0 && line <= INT32_MAX ? (uint32_t)line : 0;
}

/* Each pair of bytes has the distance to the start of the next line, and the step to its number. */
uint32_t line_in_3_6_table(const struct line_table *table, size_t offset)
{
    int64_t line = table->first_line;

    for (size_t at = 0, start = 0; at + 1 < table->size; at += 2) {
        start += table->bytes[at];
        if (start > offset)
            break;
        line += (int8_t)table->bytes[at + 1];
    }
    return line_or_none(line);
}

/* Each pair of bytes has the length of a range, and the step to its line. */
uint32_t line_in_3_10_table(const struct line_table *table, size_t offset)
{
    int64_t line = table->first_line;

    for (size_t at = 0, end = 0; at + 1 < table->size; at += 2) {
        bool has_line = (int8_t)table->bytes[at + 1] != INT8_MIN;

        line += has_line ? (int8_t)table->bytes[at + 1] : 0;
        end += table->bytes[at];
        if (end > offset)
            return has_line ? line_or_none(line) : 0;
    }
    return 0;
}

/* Only the first byte of an entry has the top bit. Below it are four bits for the entry's form and
 * three for its number of instructions, less one. The forms before these stay on their line. */
#define STARTS_ENTRY 0x80
enum entry_form {
    FORM_SAME_LINE = 10, /* the next two forms step one and two lines on */
    FORM_NO_COLUMNS = 13,
    FORM_LONG,
    FORM_NO_LINE
};

/* Six bits a byte, lowest first, while the seventh says that more follow. Bit 0 is the sign. */
static int64_t signed_number_at(const struct line_table *table, size_t at)
{
    uint64_t bits = 0;

    for (unsigned shift = 0; at < table->size && shift < 32; shift += 6, at++) {
        bits |= (uint64_t)(table->bytes[at] & 0x3f) << shift;
        if ((table->bytes[at] & 0x40) == 0)
            break;
    }
    return bits % 2 == 1 ? -(int64_t)(bits / 2) : (int64_t)(bits / 2);
}

uint32_t line_in_3_11_table(const struct line_table *table, size_t offset)
{
    int64_t line = table->first_line;

    for (size_t at = 0, end = 0; at < table->size; at++) {
        uint8_t first = table->bytes[at];
        enum entry_form form = first >> 3 & 0xf;

        if ((first & STARTS_ENTRY) == 0)
            continue;
        if (form == FORM_NO_COLUMNS || form == FORM_LONG)
            line += signed_number_at(table, at + 1);
        else if (form > FORM_SAME_LINE && form < FORM_NO_COLUMNS)
            line += form - FORM_SAME_LINE;
        end += (size_t)((first & 7) + 1) * INSTRUCTION_SIZE;
        if (end > offset)
            return form != FORM_NO_LINE ? line_or_none(line) : 0;
    }
    return 0;
}
