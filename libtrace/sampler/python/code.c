#include "libtrace/sampler/python/code.h"

#include "common/base/bounds.h"
#include "common/base/sys.h"
#include "common/format/samples.h"
#include "libtrace/sampler/python/functions.h"

#include <limits.h>

#define MAX_TABLE_SIZE (64 << 20)
/* A shorter table is decoded each time. */
#define LONG_TABLE_SIZE 256

/* The bit fields at STR_STATE. */
struct str_state {
    unsigned interned : 2, width : 3, is_compact : 1, is_ascii : 1;
};

void code_reader_begin(struct code_reader *reader, const struct python_interpreter *interpreter)
{
    reader->interpreter = interpreter;
    reader->pid = (int)SYS(getpid, 0);
    reader->memory = (struct checked_memory){0};
    for (size_t i = 0; i < KNOWN_FRAMES; i++)
        reader->frames[i].code = 0;
}

static bool has_type(struct checked_memory *memory, uintptr_t object, uintptr_t flag)
{
    return (checked_word(memory, checked_word(memory, object + OBJECT_TYPE) + TYPE_FLAGS) & flag) !=
           0;
}

static bool read_text(struct code_reader *reader, uintptr_t pointer, struct python_text *text)
{
    const struct python_layout *layout = reader->interpreter->layout;
    struct checked_memory *memory = &reader->memory;
    uintptr_t object = checked_word(memory, pointer);
    union {
        uint32_t bits;
        struct str_state is;
    } state = {checked_u32(memory, object + STR_STATE)};
    uintptr_t characters = object + layout->str.compact_size;

    if (!state.is.is_compact)
        characters = checked_word(memory, characters);
    else if (state.is.is_ascii)
        characters = object + layout->str.ascii_size;
    *text = (struct python_text){(const void *)characters,
                                 least_of(checked_word(memory, object + OBJECT_LENGTH), PATH_MAX),
                                 state.is.width};
    return has_type(memory, object, TYPE_IS_STR) &&
           (text->width == 1 || text->width == 2 || text->width == 4) &&
           characters % text->width == 0 &&
           checked_is_readable(memory, characters, text->length * text->width);
}

static uint32_t decode_line(struct code_reader *reader, const struct line_table *table,
                            size_t offset)
{
    return checked_is_readable(&reader->memory, (uintptr_t)table->bytes, table->size)
               ? reader->interpreter->layout->line_at(table, offset)
               : 0;
}

static uint32_t line_in(struct code_reader *reader, const struct line_table *table, size_t offset,
                        uint32_t function)
{
    struct known_line *known = &reader->lines[(function + offset / INSTRUCTION_SIZE) % KNOWN_LINES];

    if (table->size < LONG_TABLE_SIZE)
        return decode_line(reader, table, offset);
    if (known->table != table->bytes || known->size != table->size || known->offset != offset ||
        known->function != function)
        *known = (struct known_line){table->bytes, table->size, offset, function,
                                     decode_line(reader, table, offset)};
    return known->line;
}

static uint64_t word_of_code(struct code_reader *reader, uintptr_t code, intptr_t offset)
{
    const struct python_layout *layout = reader->interpreter->layout;
    struct checked_memory *memory = &reader->memory;
    struct python_function function = {.first_line =
                                           checked_u32(memory, code + layout->code.first_line)};
    uintptr_t bytes = checked_word(memory, code + layout->code.line_table);
    struct line_table table = {(const uint8_t *)(bytes + BYTES_CONTENT),
                               checked_word(memory, bytes + OBJECT_LENGTH), function.first_line};

    if (!read_text(reader, code + layout->code.name, &function.name) ||
        !read_text(reader, code + layout->code.file, &function.file) ||
        !has_type(memory, bytes, TYPE_IS_BYTES))
        return 0;

    uint32_t id = python_function_id(&function, reader->pid), line = 0;

    if (id != PYTHON_OTHER_FUNCTIONS && table.size <= MAX_TABLE_SIZE)
        line = offset >= 0 ? line_in(reader, &table, offset, id) : function.first_line;
    return samples_python_frame(id, line >> SAMPLES_PYTHON_BITS == 0 ? line : 0);
}

/* Finds how many bytes into its code the frame stands, which is negative before its start. Returns
 * false if the frame is still being set up, or is a helper of the interpreter that always is. */
static bool find_offset(struct code_reader *reader, uintptr_t frame, uintptr_t code,
                        intptr_t *offset)
{
    const struct python_layout *layout = reader->interpreter->layout;
    struct checked_memory *memory = &reader->memory;
    uintptr_t field = frame + layout->frame.instruction;

    if (layout->frame.instruction_unit != 0) {
        *offset = (intptr_t)(int32_t)checked_u32(memory, field) * layout->frame.instruction_unit;
        return true;
    }

    uintptr_t index = (checked_word(memory, field) - code - layout->code.size) / INSTRUCTION_SIZE;

    *offset = (intptr_t)(index * INSTRUCTION_SIZE);
    return index < checked_word(memory, code + OBJECT_LENGTH) &&
           (index >= checked_u32(memory, code + layout->code.first_traceable) ||
            checked_byte(memory, frame + layout->frame.owner) == OWNED_BY_GENERATOR);
}

uint64_t code_reader_word(struct code_reader *reader, uintptr_t frame)
{
    uintptr_t code = checked_word(&reader->memory, frame + reader->interpreter->layout->frame.code);
    intptr_t offset;

    if (checked_word(&reader->memory, code + OBJECT_TYPE) != reader->interpreter->code_type ||
        !find_offset(reader, frame, code, &offset))
        return 0;

    struct known_frame *known =
        &reader->frames[(code / 16 + (uintptr_t)offset / INSTRUCTION_SIZE) % KNOWN_FRAMES];

    if (known->code != code || known->offset != offset)
        *known = (struct known_frame){code, offset, word_of_code(reader, code, offset)};
    return known->word;
}
