/* What the opcodes of AVX-512 do: see x86_encoding.h. */
#include "tools/tprof/topics/loops/code/x86_encoding.h"

enum trait {
    STORES = 1,            /* its result goes to the operand that may be memory */
    UNARY = 2,             /* only that operand is read */
    SCALAR = 4,            /* it works on one element */
    SCALAR_BY_PREFIX = 8,  /* with F3 or F2 */
    SCALAR_IF_ODD = 16,    /* by its opcode */
    NO_VECTOR_RESULT = 32, /* but flags, a mask or a general register */
    GATHERS = 64,
    STORES_WITH_F3 = 128,
};

struct opcodes {
    uint8_t map, first, last;
    enum operation operation;
    unsigned traits;
};

/* The first match counts. */
static const struct opcodes OPCODES[] = {
    {1, 0x10, 0x10, OP_MOVE, UNARY | SCALAR_BY_PREFIX},
    {1, 0x11, 0x11, OP_MOVE, STORES | SCALAR_BY_PREFIX},
    {1, 0x13, 0x13, OP_MOVE, STORES | SCALAR},
    {1, 0x14, 0x15, OP_MOVE, 0},
    {1, 0x17, 0x17, OP_MOVE, STORES | SCALAR},
    {1, 0x12, 0x16, OP_MOVE, SCALAR},
    {1, 0x28, 0x28, OP_MOVE, UNARY},
    {1, 0x2a, 0x2a, OP_FLOAT, UNARY | SCALAR},
    {1, 0x29, 0x2b, OP_MOVE, STORES},
    {1, 0x2c, 0x2f, OP_FLOAT, SCALAR | NO_VECTOR_RESULT},
    {1, 0x51, 0x51, OP_ROOT, UNARY | SCALAR_BY_PREFIX},
    {1, 0x54, 0x57, OP_MOVE, 0},
    {1, 0x59, 0x59, OP_MULTIPLY, SCALAR_BY_PREFIX},
    {1, 0x5a, 0x5a, OP_FLOAT, UNARY | SCALAR_BY_PREFIX},
    {1, 0x5b, 0x5b, OP_FLOAT, UNARY},
    {1, 0x58, 0x5c, OP_ADD, SCALAR_BY_PREFIX},
    {1, 0x5e, 0x5e, OP_DIVIDE, SCALAR_BY_PREFIX},
    {1, 0x5d, 0x5f, OP_EXTREME, SCALAR_BY_PREFIX},
    {1, 0x64, 0x66, OP_INTEGER, NO_VECTOR_RESULT},
    {1, 0x60, 0x6d, OP_MOVE, 0},
    {1, 0x6e, 0x6e, OP_MOVE, UNARY | SCALAR},
    {1, 0x6f, 0x70, OP_MOVE, UNARY},
    {1, 0x71, 0x76, OP_INTEGER, NO_VECTOR_RESULT},
    {1, 0x7a, 0x7a, OP_FLOAT, UNARY},
    {1, 0x78, 0x7b, OP_FLOAT, UNARY | SCALAR_BY_PREFIX},
    {1, 0x7e, 0x7e, OP_MOVE, STORES | SCALAR},
    {1, 0x7f, 0x7f, OP_MOVE, STORES},
    {1, 0xc2, 0xc2, OP_FLOAT, SCALAR_BY_PREFIX | NO_VECTOR_RESULT},
    {1, 0xc4, 0xc5, OP_MOVE, SCALAR | NO_VECTOR_RESULT},
    {1, 0xc6, 0xc6, OP_MOVE, 0},
    {1, 0xd6, 0xd6, OP_MOVE, STORES | SCALAR},
    {1, 0xdb, 0xdb, OP_MOVE, 0},
    {1, 0xdf, 0xdf, OP_MOVE, 0},
    {1, 0xe6, 0xe6, OP_FLOAT, UNARY},
    {1, 0xe7, 0xe7, OP_MOVE, STORES},
    {1, 0xeb, 0xeb, OP_MOVE, 0},
    {1, 0xef, 0xef, OP_MOVE, 0},
    {1, 0xd1, 0xfe, OP_INTEGER, 0},

    {2, 0x00, 0x00, OP_MOVE, 0},
    {2, 0x04, 0x0b, OP_INTEGER, 0},
    {2, 0x0c, 0x0d, OP_MOVE, 0},
    {2, 0x10, 0x15, OP_INTEGER, STORES_WITH_F3},
    {2, 0x16, 0x16, OP_MOVE, 0},
    {2, 0x18, 0x1b, OP_MOVE, UNARY | SCALAR},
    {2, 0x20, 0x25, OP_MOVE, UNARY | STORES_WITH_F3},
    {2, 0x1c, 0x2b, OP_INTEGER, 0},
    {2, 0x2c, 0x2d, OP_FLOAT, SCALAR_IF_ODD},
    {2, 0x30, 0x36, OP_MOVE, UNARY | STORES_WITH_F3},
    {2, 0x42, 0x43, OP_FLOAT, UNARY | SCALAR_IF_ODD},
    {2, 0x37, 0x47, OP_INTEGER, 0},
    {2, 0x4c, 0x4f, OP_FLOAT, UNARY | SCALAR_IF_ODD},
    {2, 0x54, 0x55, OP_INTEGER, UNARY},
    {2, 0x58, 0x5b, OP_MOVE, UNARY | SCALAR},
    {2, 0x63, 0x63, OP_MOVE, STORES},
    {2, 0x62, 0x66, OP_MOVE, 0},
    {2, 0x78, 0x7c, OP_MOVE, UNARY | SCALAR},
    {2, 0x75, 0x89, OP_MOVE, 0},
    {2, 0x8a, 0x8b, OP_MOVE, STORES},
    {2, 0x8d, 0x8d, OP_MOVE, 0},
    {2, 0x90, 0x93, OP_MOVE, UNARY | GATHERS},
    {2, 0xa0, 0xa3, OP_MOVE, STORES | GATHERS},
    {2, 0x96, 0x97, OP_FUSED, 0},
    {2, 0xa6, 0xa7, OP_FUSED, 0},
    {2, 0xb4, 0xb5, OP_INTEGER, 0},
    {2, 0xb6, 0xb7, OP_FUSED, 0},
    {2, 0x98, 0xbf, OP_FUSED, SCALAR_IF_ODD},
    {2, 0xc4, 0xc4, OP_INTEGER, UNARY},
    {2, 0xc8, 0xcd, OP_FLOAT, UNARY | SCALAR_IF_ODD},

    {3, 0x00, 0x05, OP_MOVE, 0},
    {3, 0x08, 0x09, OP_FLOAT, UNARY},
    {3, 0x0a, 0x0b, OP_FLOAT, UNARY | SCALAR},
    {3, 0x14, 0x17, OP_MOVE, STORES | SCALAR},
    {3, 0x19, 0x19, OP_MOVE, STORES},
    {3, 0x1b, 0x1b, OP_MOVE, STORES},
    {3, 0x1d, 0x1d, OP_FLOAT, STORES},
    {3, 0x1e, 0x1f, OP_INTEGER, NO_VECTOR_RESULT},
    {3, 0x20, 0x22, OP_MOVE, SCALAR},
    {3, 0x0f, 0x25, OP_MOVE, 0},
    {3, 0x26, 0x27, OP_FLOAT, UNARY | SCALAR_IF_ODD},
    {3, 0x39, 0x39, OP_MOVE, STORES},
    {3, 0x3b, 0x3b, OP_MOVE, STORES},
    {3, 0x3e, 0x3f, OP_INTEGER, NO_VECTOR_RESULT},
    {3, 0x38, 0x43, OP_MOVE, 0},
    {3, 0x50, 0x57, OP_FLOAT, SCALAR_IF_ODD},
    {3, 0x66, 0x67, OP_FLOAT, SCALAR_IF_ODD | NO_VECTOR_RESULT},
};

/* The instructions on mask registers have a VEX prefix. */
static bool is_for_masks(const struct x86_encoding *encoding)
{
    uint8_t opcode = encoding->opcode;

    if (encoding->escape != ESCAPE_VEX)
        return false;
    if (encoding->map == 3)
        return opcode >= 0x30 && opcode <= 0x33;
    return encoding->map == 1 &&
           ((opcode >= 0x41 && opcode <= 0x4b) || (opcode >= 0x90 && opcode <= 0x99));
}

bool x86_is_avx512(const struct x86_encoding *encoding)
{
    return encoding->escape == ESCAPE_EVEX || is_for_masks(encoding);
}

static const struct opcodes *look_up(const struct x86_encoding *encoding)
{
    /* vmovq loads with the opcode with which it otherwise stores. */
    bool is_vmovq = encoding->map == 1 && encoding->opcode == 0x7e && encoding->prefix == PREFIX_F3;
    uint8_t opcode = is_vmovq ? 0x6e : encoding->opcode;

    for (const struct opcodes *row = OPCODES; row < OPCODES + COUNT_OF(OPCODES); row++)
        if (row->map == encoding->map && opcode >= row->first && opcode <= row->last)
            return row;
    return NULL;
}

static enum x86_sources sources_of(const struct opcodes *row, uint8_t opcode)
{
    if (row->operation == OP_FUSED)
        return opcode < 0xa0   ? SOURCES_FUSED_132
               : opcode < 0xb0 ? SOURCES_FUSED_213
                               : SOURCES_FUSED_231;
    return row->traits & (UNARY | STORES) ? SOURCES_LAST : SOURCES_AFTER_FIRST;
}

static struct x86_form form_of(const struct x86_encoding *encoding, const struct opcodes *row)
{
    unsigned traits = row->traits;
    bool stores = traits & STORES || (traits & STORES_WITH_F3 && encoding->prefix == PREFIX_F3);
    struct x86_operand reg = {encoding->reg, encoding->bits, false, false};
    struct x86_operand vvvv = {encoding->vvvv, encoding->bits, false, false};
    struct x86_operand rm = {encoding->has_memory ? NO_REGISTER : encoding->rm,
                             encoding->is_broadcast ? 0 : encoding->bits, encoding->has_memory,
                             encoding->is_array};

    return (struct x86_form){
        .operation = row->operation,
        .sources = sources_of(row, encoding->opcode),
        .operands = {stores ? rm : reg, vvvv, stores ? reg : rm},
        .count = 3,
        .element_bits = encoding->is_wide ? 64 : 32,
        .is_scalar = traits & SCALAR || (traits & SCALAR_IF_ODD && encoding->opcode & 1) ||
                     (traits & SCALAR_BY_PREFIX && encoding->prefix >= PREFIX_F3),
        .is_gather = traits & GATHERS,
        .is_xor = encoding->map == 1 && (encoding->opcode == 0x57 || encoding->opcode == 0xef),
        .has_no_result = traits & NO_VECTOR_RESULT};
}

void x86_read_avx512(const struct x86_encoding *encoding, struct instruction *instruction)
{
    const struct opcodes *row = look_up(encoding);

    instruction->size = encoding->size;
    if (is_for_masks(encoding)) {
        instruction->stores = encoding->has_memory && encoding->opcode == 0x91;
        instruction->loads = encoding->has_memory && encoding->opcode != 0x91;
    } else if (row != NULL) {
        struct x86_form form = form_of(encoding, row);

        x86_describe(&form, instruction);
    } else {
        x86_read_unknown(encoding, instruction);
    }
}
