/* Decodes one x86-64 instruction. */
#ifndef TPROF_TOPICS_LOOPS_CODE_X86_H
#define TPROF_TOPICS_LOOPS_CODE_X86_H
#include "tools/tprof/topics/loops/code/disassembler.h"
#include "tools/tprof/topics/loops/code/instruction.h"

/* `instruction` has its address already. Returns false if its length cannot be told. */
bool x86_decode(struct disassembler *disassembler, struct bytes code,
                struct instruction *instruction);

#endif
