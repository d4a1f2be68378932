/* Decodes machine code into instructions. */
#ifndef TPROF_TOPICS_LOOPS_CODE_DECODE_H
#define TPROF_TOPICS_LOOPS_CODE_DECODE_H
#include "tools/tprof/topics/loops/code/disassembler.h"
#include "tools/tprof/topics/loops/code/instruction.h"

struct decoder {
    enum architecture architecture;
    struct disassembler *disassembler;
};

/* Appends the instructions of `code`, which lies at `address`. Returns false at one whose length
 * cannot be told. */
bool decode(const struct decoder *decoder, struct bytes code, uint64_t address,
            instruction_array *instructions);

/* Returns the index of the instruction that has a byte at `address`, or NO_INDEX. The addresses of
 * `instructions` must rise. */
uint32_t instruction_at(const instruction_array *instructions, uint64_t address);

#endif
