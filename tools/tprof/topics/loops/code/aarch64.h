/* Decodes one AArch64 instruction. */
#ifndef TPROF_TOPICS_LOOPS_CODE_AARCH64_H
#define TPROF_TOPICS_LOOPS_CODE_AARCH64_H
#include "tools/tprof/topics/loops/code/disassembler.h"
#include "tools/tprof/topics/loops/code/instruction.h"

/* `instruction` has its address already. Returns false if its length cannot be told. */
bool aarch64_decode(struct disassembler *disassembler, struct bytes code,
                    struct instruction *instruction);

#endif
