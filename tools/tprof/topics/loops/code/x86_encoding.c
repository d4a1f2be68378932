#include "tools/tprof/topics/loops/code/x86_encoding.h"

#include <string.h>

#define MAX_LENGTH 15
#define RSP 4
#define RBP 5

static bool is_prefix(uint8_t byte)
{
    static const uint8_t LEGACY[] = {0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65,
                                     0x66, 0x67, 0xf0, 0xf2, 0xf3};

    return (byte & 0xf0) == 0x40 || memchr(LEGACY, byte, sizeof LEGACY) != NULL;
}

/* VEX and EVEX store the high bits of registers inverted. */
static uint8_t if_clear(uint8_t byte, int bit, uint8_t value)
{
    return byte >> bit & 1 ? 0 : value;
}

static void read_vex_fields(uint8_t first, uint8_t second, struct x86_encoding *encoding)
{
    encoding->reg = if_clear(first, 7, 8);
    encoding->rm = if_clear(first, 5, 8);
    encoding->is_wide = second >> 7;
    encoding->vvvv = (second >> 3 & 15) ^ 15;
    encoding->prefix = second & 3;
    encoding->bits = second & 4 ? 256 : 128;
}

static void read_evex(const uint8_t *at, struct x86_encoding *encoding)
{
    bool has_rounding = at[3] & 0x10 && at[5] >> 6 == 3;

    read_vex_fields(at[1], at[2], encoding);
    encoding->escape = ESCAPE_EVEX;
    encoding->map = at[1] & 7;
    encoding->reg |= if_clear(at[1], 4, 16);
    encoding->rm |= if_clear(at[1], 6, 16);
    encoding->vvvv |= if_clear(at[3], 3, 16);
    encoding->is_broadcast = at[3] & 0x10 && !has_rounding;
    encoding->bits = has_rounding || at[3] & 0x40 ? 512 : at[3] & 0x20 ? 256 : 128;
}

/* Returns the number of bytes before the opcode, or 0. */
static size_t read_escape(const uint8_t *at, struct x86_encoding *encoding)
{
    switch (at[0]) {
    case 0x0f:
        encoding->map = at[1] == 0x38 ? 2 : at[1] == 0x3a ? 3 : 1;
        return encoding->map == 1 ? 1 : 2;
    case 0xc5:
        read_vex_fields(at[1] | 0x60, at[1] & 0x7f, encoding);
        encoding->escape = ESCAPE_VEX;
        encoding->map = 1;
        return 2;
    case 0xc4:
        read_vex_fields(at[1], at[2], encoding);
        encoding->escape = ESCAPE_VEX;
        encoding->map = at[1] & 31;
        return encoding->map >= 1 && encoding->map <= 3 ? 3 : 0;
    case 0x62:
        /* The maps 4 and 7 have immediates of several sizes. */
        read_evex(at, encoding);
        return encoding->map != 0 && encoding->map != 4 && encoding->map != 7 ? 4 : 0;
    default:
        return 0;
    }
}

/* Returns the size of ModRM, SIB and displacement. */
static size_t read_modrm(const uint8_t *at, struct x86_encoding *encoding)
{
    unsigned mode = at[0] >> 6, rm = at[0] & 7;

    encoding->reg |= at[0] >> 3 & 7;
    if (mode == 3) {
        encoding->rm |= rm;
        return 1;
    }

    bool has_sib = rm == RSP;
    unsigned base = has_sib ? at[1] & 7 : rm;
    bool has_index = has_sib && ((at[1] >> 3 & 7) != RSP || encoding->rm & 16);
    bool has_no_base = mode == 0 && base == RBP;
    size_t size = 1 + has_sib + (mode == 1 ? 1 : mode == 2 || has_no_base ? 4 : 0);
    bool is_stack = !(encoding->rm & 8) && (base == RSP || (base == RBP && at[size - 1] & 0x80));

    encoding->has_memory = true;
    encoding->is_array = has_index || !(has_no_base || is_stack);
    return size;
}

static bool has_immediate(const struct x86_encoding *encoding)
{
    uint8_t opcode = encoding->opcode;

    return encoding->map == 3 ||
           (encoding->map == 1 && ((opcode >= 0x70 && opcode <= 0x73) || opcode == 0xc2 ||
                                   (opcode >= 0xc4 && opcode <= 0xc6)));
}

bool x86_measure(struct bytes code, struct x86_encoding *encoding)
{
    uint8_t padded[2 * MAX_LENGTH] = {0};
    size_t available = code.size < MAX_LENGTH ? code.size : MAX_LENGTH, size = 0;

    memcpy(padded, code.data, available);
    *encoding = (struct x86_encoding){0};
    while (is_prefix(padded[size]))
        size++;

    size_t escape = read_escape(padded + size, encoding);

    if (escape == 0)
        return false;
    size += escape;
    encoding->opcode = padded[size++];
    size += read_modrm(padded + size, encoding);
    encoding->size = size + has_immediate(encoding);
    return encoding->size <= available;
}

void x86_read_unknown(const struct x86_encoding *encoding, struct instruction *instruction)
{
    instruction->size = encoding->size;
    instruction->operation = OP_UNKNOWN;
    /* Scalar instructions are encoded with 128 bits too. */
    instruction->bits = encoding->bits > 128 ? encoding->bits : 0;
}
