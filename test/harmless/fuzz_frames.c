/* The fuzz target for unwind tables. */
#include "test/harmless/fuzz_frames.h"

#include "libtrace/sampler/frames/rule.h"

#include <stdlib.h>

#define INDEX_START 12
#define MAX_FUNCTIONS 32

struct buffer {
    struct memory memory;
    uintptr_t start;
    size_t size;
};

static bool is_in_buffer(struct memory *memory, uintptr_t address, size_t size)
{
    const struct buffer *buffer = (const struct buffer *)memory;

    return size <= buffer->size && address - buffer->start <= buffer->size - size;
}

static bool follow_rule(struct buffer *buffer, uintptr_t address)
{
    struct frame_registers registers;
    struct frame_rule rule;

    if (!frame_rule_find(&buffer->memory, buffer->start, address, &rule))
        return false;
    if (address < rule.start || address >= rule.end)
        abort();
    for (size_t i = 0; i < FRAME_REGISTERS; i++)
        registers.values[i] = buffer->start + 8 * i;
    frame_rule_apply(&buffer->memory, &rule, &registers);
    return true;
}

size_t follow_tables(const uint8_t *data, size_t size)
{
    struct buffer buffer = {{is_in_buffer}, (uintptr_t)data, size};
    struct reader index = reader_at(&buffer.memory, buffer.start + INDEX_START);
    size_t found = 0;

    for (size_t i = 0; i < MAX_FUNCTIONS; i++, read_block(&index, 4)) {
        uintptr_t function = buffer.start + read_signed(&index, 4);

        for (uintptr_t offset = 0; offset < 4096; offset = 4 * offset + 1)
            found += follow_rule(&buffer, function + offset);
    }
    return found;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    follow_tables(data, size);
    return 0;
}
