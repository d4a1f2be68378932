/* What one machine instruction does, in terms that hold for every processor. */
#ifndef TPROF_TOPICS_LOOPS_CODE_INSTRUCTION_H
#define TPROF_TOPICS_LOOPS_CODE_INSTRUCTION_H
#include "common/base/alloc.h"

#include <stdbool.h>
#include <stdint.h>

#define NO_INDEX UINT32_MAX
#define VECTOR_REGISTERS 32
#define NO_REGISTER VECTOR_REGISTERS
/* The width of an SVE instruction, which the processor chooses. */
#define SCALABLE_BITS 2048

enum flow {
    FLOW_NEXT,
    FLOW_CALL,
    FLOW_BRANCH,   /* to `target`, or to the next instruction */
    FLOW_JUMP,     /* to `target` */
    FLOW_COMPUTED, /* to an address in a register or a table */
    FLOW_END,      /* a return or a trap */
};

enum operation {
    OP_OTHER, /* on general registers */
    OP_PADDING,
    OP_UNKNOWN,
    OP_INTEGER_DIVIDE,
    OP_MOVE,    /* copies, shuffles or masks a vector register, as scalar code does too */
    OP_INTEGER, /* integer arithmetic in a vector register */
    /* The rest are floating-point work. */
    OP_FLOAT,   /* compares, converts, rounds or estimates */
    OP_EXTREME, /* a minimum or maximum */
    OP_ADD,
    OP_MULTIPLY,
    OP_FUSED,
    OP_DIVIDE,
    OP_ROOT,
};

struct instruction {
    uint64_t address, target;
    double seconds; /* sampled in it and in what it calls; the decoder leaves 0 */
    enum flow flow;
    enum operation operation;
    /* Sets of vector registers. It passes on `addends` as they are or as terms of a sum. */
    uint32_t addends, inputs;
    uint16_t bits; /* 0 unless it works on several elements at once */
    uint8_t size, element_bits, loads, stores;
    uint8_t result;    /* a vector register, or NO_REGISTER */
    bool is_for_array; /* its memory is neither a slot of the stack nor a single static variable */
};
typedef ARRAY(struct instruction) instruction_array;

static inline bool is_floating(const struct instruction *instruction)
{
    return instruction->operation >= OP_FLOAT;
}

static inline bool has_target(const struct instruction *instruction)
{
    return instruction->flow == FLOW_BRANCH || instruction->flow == FLOW_JUMP;
}

/* Notes that it reads a vector register. Its operation must be set. */
static inline void add_source(struct instruction *instruction, uint8_t source, bool is_fused_addend)
{
    enum operation operation = instruction->operation;

    if (source >= VECTOR_REGISTERS)
        return;
    if (is_fused_addend || operation == OP_MOVE || operation == OP_EXTREME || operation == OP_ADD)
        instruction->addends |= UINT32_C(1) << source;
    else
        instruction->inputs |= UINT32_C(1) << source;
}

#endif
