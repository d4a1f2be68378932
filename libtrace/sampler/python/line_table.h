/* Finding the source line of an instruction in a code object's line table. */
#ifndef TPROF_PYTHON_LINE_TABLE_H
#define TPROF_PYTHON_LINE_TABLE_H
#include <stddef.h>
#include <stdint.h>

#define INSTRUCTION_SIZE 2

struct line_table {
    const uint8_t *bytes; /* which may be any bytes at all */
    size_t size;
    uint32_t first_line;
};

/* Each returns the line of the instruction that is `offset` bytes into the code, or 0 if it has
 * none. They are named after the version that brought in the format. */
uint32_t line_in_3_6_table(const struct line_table *table, size_t offset);
uint32_t line_in_3_10_table(const struct line_table *table, size_t offset);
uint32_t line_in_3_11_table(const struct line_table *table, size_t offset);

#endif
