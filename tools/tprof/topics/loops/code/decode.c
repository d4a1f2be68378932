#include "tools/tprof/topics/loops/code/decode.h"

#include "tools/tprof/topics/loops/code/aarch64.h"
#include "tools/tprof/topics/loops/code/x86.h"

#include <stdlib.h>

bool decode(const struct decoder *decoder, struct bytes code, uint64_t address,
            instruction_array *instructions)
{
    while (code.size > 0) {
        struct instruction next = {.address = address, .result = NO_REGISTER};

        if (decoder->architecture == ARCHITECTURE_X86_64
                ? !x86_decode(decoder->disassembler, code, &next)
                : !aarch64_decode(decoder->disassembler, code, &next))
            return false;
        *ARRAY_ADD(*instructions) = next;
        code = (struct bytes){code.data + next.size, code.size - next.size};
        address += next.size;
    }
    return true;
}

static int by_address(const void *key, const void *item)
{
    uint64_t address = *(const uint64_t *)key;
    const struct instruction *instruction = item;

    return address < instruction->address ? -1
                                          : address - instruction->address >= instruction->size;
}

uint32_t instruction_at(const instruction_array *instructions, uint64_t address)
{
    const struct instruction *found =
        instructions->count > 0
            ? bsearch(&address, instructions->items, instructions->count, sizeof *found, by_address)
            : NULL;

    return found != NULL ? (uint32_t)(found - instructions->items) : NO_INDEX;
}
