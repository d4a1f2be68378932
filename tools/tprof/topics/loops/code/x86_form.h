/* An x86 instruction on vector registers, be it read from Capstone's text or from its bytes. */
#ifndef TPROF_TOPICS_LOOPS_CODE_X86_FORM_H
#define TPROF_TOPICS_LOOPS_CODE_X86_FORM_H
#include "tools/tprof/topics/loops/code/disassembler.h"
#include "tools/tprof/topics/loops/code/instruction.h"

struct x86_operand {
    uint8_t vector; /* the register, or NO_REGISTER */
    uint16_t bits;  /* 0 if it is narrower than a vector */
    bool is_memory, is_array;
};

/* The operands whose values make the result. */
enum x86_sources {
    SOURCES_AFTER_FIRST,
    SOURCES_ALL,
    SOURCES_LAST,
    /* All of them. The last digit names the operand that is added to the product. */
    SOURCES_FUSED_132,
    SOURCES_FUSED_213,
    SOURCES_FUSED_231,
};

struct x86_form {
    enum operation operation;
    enum x86_sources sources;
    struct x86_operand operands[MAX_OPERANDS]; /* the result first, and no immediates */
    size_t count;
    uint8_t element_bits;
    bool is_scalar, is_gather, is_xor, has_no_result;
};

void x86_describe(const struct x86_form *form, struct instruction *instruction);

#endif
