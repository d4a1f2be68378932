#include "common/symbols/branches.h"

#include <elf.h>
#include <string.h>

/* x86-64: the bytes with which an instruction starts */
#define CALL "\xe8"
#define CALL_SLOT "\xff\x15"
#define JUMP "\xe9"
#define JUMP_SLOT "\xff\x25"
#define ENDBR64 "\xf3\x0f\x1e\xfa"
#define BND "\xf2"
#define MOVE_TO_R11D "\x41\xbb"
#define OPERAND_SIZE 4

/* AArch64: the bits of an instruction without its immediate */
#define ARM_B 0x14000000U
#define ARM_BL 0x94000000U
#define ARM_BRANCH_IMMEDIATE 0x03ffffffU
#define ARM_BTI_C 0xd503245fU
#define ARM_ADRP_X16 0x90000010U
#define ARM_ADRP_IMMEDIATE 0x60ffffe0U
#define ARM_LDR_X17_X16 0xf9400211U
#define ARM_LDR_IMMEDIATE 0x003ffc00U
#define ARM_SIZE 4

static const uint8_t *bytes_at(const struct machine_code *code, uint64_t address, size_t size)
{
    uint64_t offset = address - code->address;

    return offset <= code->size && size <= code->size - offset ? code->bytes + offset : NULL;
}

static bool read_word(const struct machine_code *code, uint64_t address, uint32_t *word)
{
    const uint8_t *bytes = bytes_at(code, address, sizeof *word);

    if (bytes != NULL)
        *word = bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
    return bytes != NULL;
}

static uint64_t sign_extended(uint64_t value, unsigned bits)
{
    uint64_t sign = UINT64_C(1) << (bits - 1);

    return (value ^ sign) - sign;
}

/* Moves `*address` past `opcode`, if that is there. */
static bool x86_skip(const struct machine_code *code, uint64_t *address, const char *opcode)
{
    const uint8_t *bytes = bytes_at(code, *address, strlen(opcode));

    if (bytes == NULL || memcmp(bytes, opcode, strlen(opcode)) != 0)
        return false;
    *address += strlen(opcode);
    return true;
}

/* The operand at `address` counts from its own end. */
static bool x86_operand(const struct machine_code *code, uint64_t address, bool is_slot,
                        struct branch *branch)
{
    uint32_t distance;

    if (!read_word(code, address, &distance))
        return false;
    *branch = (struct branch){address + OPERAND_SIZE + sign_extended(distance, 32), is_slot};
    return true;
}

static bool x86_branch(const struct machine_code *code, uint64_t address, const char *opcode,
                       bool is_slot, struct branch *branch)
{
    return x86_skip(code, &address, opcode) && x86_operand(code, address, is_slot, branch);
}

static bool x86_conditional_jump(const struct machine_code *code, uint64_t address,
                                 struct branch *jump)
{
    const uint8_t *bytes = bytes_at(code, address, 2);

    return bytes != NULL && bytes[0] == 0x0f && (bytes[1] & 0xf0) == 0x80 &&
           x86_operand(code, address + 2, false, jump);
}

/* The linker mold loads the stub's number before the jump. */
static bool x86_stub(const struct machine_code *code, uint64_t address, uint64_t *slot)
{
    struct branch jump;

    x86_skip(code, &address, ENDBR64);
    if (x86_skip(code, &address, MOVE_TO_R11D))
        address += OPERAND_SIZE;
    x86_skip(code, &address, BND);
    if (!x86_branch(code, address, JUMP_SLOT, true, &jump))
        return false;
    *slot = jump.target;
    return true;
}

static bool arm_branch(const struct machine_code *code, uint64_t address, uint32_t opcode,
                       struct branch *branch)
{
    uint32_t word;

    if (address % ARM_SIZE != 0 || !read_word(code, address, &word) ||
        (word & ~ARM_BRANCH_IMMEDIATE) != opcode)
        return false;
    *branch =
        (struct branch){address + sign_extended(word & ARM_BRANCH_IMMEDIATE, 26) * ARM_SIZE, false};
    return true;
}

/* A stub loads the address of the slot's page, and then the slot. */
static bool arm_stub(const struct machine_code *code, uint64_t address, uint64_t *slot)
{
    uint32_t page, load;

    if (read_word(code, address, &page) && page == ARM_BTI_C)
        address += ARM_SIZE;
    if (!read_word(code, address, &page) || (page & ~ARM_ADRP_IMMEDIATE) != ARM_ADRP_X16 ||
        !read_word(code, address + ARM_SIZE, &load) ||
        (load & ~ARM_LDR_IMMEDIATE) != ARM_LDR_X17_X16)
        return false;

    uint64_t pages = sign_extended((page >> 5 & 0x7ffff) << 2 | (page >> 29 & 3), 21);

    *slot = (((address >> 12) + pages) << 12) + ((load & ARM_LDR_IMMEDIATE) >> 10) * sizeof *slot;
    return true;
}

bool branch_of_call(const struct machine_code *code, uint64_t address, struct branch *call)
{
    uint64_t operand = address + 1 - OPERAND_SIZE;

    if (code->machine == EM_AARCH64)
        return arm_branch(code, address - address % ARM_SIZE, ARM_BL, call);
    return code->machine == EM_X86_64 &&
           (x86_branch(code, operand - strlen(CALL), CALL, false, call) ||
            x86_branch(code, operand - strlen(CALL_SLOT), CALL_SLOT, true, call));
}

bool branch_of_jump(const struct machine_code *code, uint64_t address, struct branch *jump)
{
    if (code->machine == EM_AARCH64)
        return arm_branch(code, address, ARM_B, jump);
    return code->machine == EM_X86_64 && (x86_branch(code, address, JUMP, false, jump) ||
                                          x86_branch(code, address, JUMP_SLOT, true, jump) ||
                                          x86_conditional_jump(code, address, jump));
}

bool branch_of_stub(const struct machine_code *code, uint64_t address, uint64_t *slot)
{
    if (code->machine == EM_AARCH64)
        return arm_stub(code, address, slot);
    return code->machine == EM_X86_64 && x86_stub(code, address, slot);
}
