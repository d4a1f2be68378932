#include "tools/tprof/topics/loops/code/aarch64.h"

#include "common/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define INSTRUCTION_SIZE 4

struct operand {
    uint8_t vector; /* the register, or NO_REGISTER */
    uint8_t element_bits;
    uint16_t bits; /* 0 for a single element */
};

/* The first match counts. */
static const struct {
    const char *names;
    enum operation operation;
} VECTOR_NAMES[] = {
    {"fadd faddp fsub fabd", OP_ADD},
    {"fmul fmulx fnmul", OP_MULTIPLY},
    {"fmla fmls fmadd fmsub fnmadd fnmsub frecps frsqrts", OP_FUSED},
    {"fdiv", OP_DIVIDE},
    {"fsqrt", OP_ROOT},
    {"fmin* fmax*", OP_EXTREME},
    {"fmov fabs fneg fcsel mov* mvn* dup ins umov smov ext zip* uzp* trn* rev* tbl tbx and orr orn "
     "eor bic bif bit bsl not ld* st*",
     OP_MOVE},
    {"f* scvtf ucvtf", OP_FLOAT},
    {"*", OP_INTEGER}};

static uint8_t bits_of_letter(char letter)
{
    static const char LETTERS[] = "bhsdq";
    const char *found = letter != '\0' ? strchr(LETTERS, letter) : NULL;

    return found != NULL ? 8 << (found - LETTERS) : 0;
}

/* Reads "d1", "q1", "v1.2d", "v1.d[1]", or the first register of "{v1.2d, v2.2d}". */
static struct operand read_operand(const char *text)
{
    char *end;

    text += strspn(text, "{ ");
    if ((*text != 'v' && bits_of_letter(*text) == 0) || !isdigit((unsigned char)text[1]))
        return (struct operand){.vector = NO_REGISTER};

    uint8_t vector = strtoul(text + 1, &end, 10) % VECTOR_REGISTERS;

    if (*end != '.')
        return (struct operand){vector, bits_of_letter(*text), *text == 'q' ? 128 : 0};

    unsigned long lanes = strtoul(end + 1, &end, 10);
    uint8_t element_bits = bits_of_letter(*end);

    return (struct operand){vector, element_bits, lanes > 1 ? lanes * element_bits : 0};
}

/* Control flow is read from the bits, which also covers the forms that authenticate a pointer. */
static void read_flow(uint32_t word, struct instruction *instruction)
{
    int32_t words = 0;

    if ((word & 0x7c000000) == 0x14000000) { /* b, bl */
        instruction->flow = word >> 31 ? FLOW_CALL : FLOW_JUMP;
        words = (int32_t)(word << 6) >> 6;
    } else if (word >> 24 == 0x54 || (word & 0x7e000000) == 0x34000000) { /* b.cond, cbz */
        instruction->flow = FLOW_BRANCH;
        words = (int32_t)(word << 8) >> 13;
    } else if ((word & 0x7e000000) == 0x36000000) { /* tbz */
        instruction->flow = FLOW_BRANCH;
        words = (int32_t)(word << 13) >> 18;
    } else if ((word & 0xfe000000) == 0xd6000000) { /* br, blr, ret */
        unsigned kind = word >> 21 & 7;

        instruction->flow = kind == 0 ? FLOW_COMPUTED : kind == 1 ? FLOW_CALL : FLOW_END;
    } else if ((word & 0xffe00000) == 0xd4200000 || word >> 16 == 0) { /* brk, udf */
        instruction->flow = FLOW_END;
    }
    if (has_target(instruction))
        instruction->target = instruction->address + (uint64_t)words * INSTRUCTION_SIZE;
}

/* Capstone 4 has no SVE. The top three bits give an instruction's group. */
static void read_sve(uint32_t word, struct instruction *instruction)
{
    unsigned group = word >> 29;

    instruction->bits = SCALABLE_BITS;
    if (group >= 4) {
        instruction->operation = OP_MOVE;
        instruction->stores = group == 7;
        instruction->loads = group != 7;
        instruction->is_for_array = (word >> 5 & 31) != 31;
    } else if (group == 3) {
        instruction->operation = (word & 0xff3ee000) == 0x650c8000   ? OP_DIVIDE
                                 : (word & 0xff3fe000) == 0x650da000 ? OP_ROOT
                                                                     : OP_FLOAT;
    } else {
        instruction->operation = (word & 0xff3ce000) == 0x04140000 ? OP_INTEGER_DIVIDE : OP_INTEGER;
    }
}

static void read_unknown(uint32_t word, struct instruction *instruction)
{
    instruction->operation = OP_UNKNOWN;
    if ((word & 0x9e000000) == 0x0e000000) /* Advanced SIMD on whole vectors */
        instruction->bits = word >> 30 ? 128 : 64;
}

static void read_access(const struct assembly *assembly, struct instruction *instruction)
{
    const char *name = assembly->name;
    uint8_t count = is_one_of(name, "ldp* stp ldnp stnp") ? 2 : 1;

    for (const char *at = assembly->operands[0]; (at = strchr(at, ',')) != NULL; at++)
        count++;
    *(*name == 'l' ? &instruction->loads : &instruction->stores) = count;
    for (size_t i = 1; i < assembly->operand_count; i++)
        instruction->is_for_array |= *assembly->operands[i] == '[' &&
                                     !starts_with(assembly->operands[i], "[sp") &&
                                     !starts_with(assembly->operands[i], "[x29");
    if (is_one_of(name, "ld1r ld2r ld3r ld4r"))
        instruction->bits = 0;
}

static void link_registers(const struct assembly *assembly, struct instruction *instruction)
{
    uint8_t first = read_operand(assembly->operands[0]).vector;

    if (is_one_of(assembly->name, "st* fcmp* fccmp*"))
        return;
    instruction->result = first;
    if (is_one_of(assembly->name, "fmla fmls"))
        add_source(instruction, first, true);
    for (size_t i = 1; i < assembly->operand_count && !starts_with(assembly->name, "ld"); i++)
        add_source(instruction, read_operand(assembly->operands[i]).vector,
                   instruction->operation == OP_FUSED && i == 3);
}

static void read_assembly(const struct assembly *assembly, struct instruction *instruction)
{
    const char *name = assembly->name;
    struct operand first = read_operand(assembly->operands[0]);
    struct operand second = read_operand(assembly->operands[1]);
    bool is_access = is_one_of(name, "ld* st*");

    if (first.vector != NO_REGISTER || second.vector != NO_REGISTER) {
        size_t row = 0;

        while (!is_one_of(name, VECTOR_NAMES[row].names))
            row++;
        instruction->operation = VECTOR_NAMES[row].operation;
        instruction->element_bits = first.element_bits;
        if (instruction->operation != OP_MOVE || is_access)
            instruction->bits = first.bits;
        link_registers(assembly, instruction);
    } else if (is_one_of(name, "sdiv udiv")) {
        instruction->operation = OP_INTEGER_DIVIDE;
    } else if (is_one_of(name, "nop")) {
        instruction->operation = OP_PADDING;
    }
    if (is_access)
        read_access(assembly, instruction);
}

bool aarch64_decode(struct disassembler *disassembler, struct bytes code,
                    struct instruction *instruction)
{
    struct assembly assembly;

    if (code.size < INSTRUCTION_SIZE)
        return false;

    uint32_t word =
        code.data[0] | code.data[1] << 8 | code.data[2] << 16 | (uint32_t)code.data[3] << 24;

    instruction->size = INSTRUCTION_SIZE;
    read_flow(word, instruction);
    if (instruction->flow != FLOW_NEXT)
        return true;
    if ((word >> 25 & 15) == 2)
        read_sve(word, instruction);
    else if (disassemble(disassembler, code, instruction->address, &assembly))
        read_assembly(&assembly, instruction);
    else
        read_unknown(word, instruction);
    return true;
}
