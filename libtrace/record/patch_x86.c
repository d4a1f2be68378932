#include "libtrace/record/patch_x86.h"

#include "common/format/patch_marker.h"

#include <string.h>

enum {
    OP_CALL = 0xe8,
    OP_JUMP = 0xe9,
    OP_INDIRECT = 0xff,
    OP_TEST_EAX = 0xa9,
    OP_TEST_MEMORY = 0x85,
    OP_RETURN = 0xc3,
    OP_LEA = 0x8d,
    OP_LOAD = 0x8b,
    OP_LOAD_IMMEDIATE = 0xb8, /* plus the register */
    OP_STORE_IMMEDIATE = 0xc7,
    PREFIX_BND = 0xf2,
    /* These follow OP_INDIRECT if the target is read from a slot, whose address is relative to the
     * next instruction. */
    CALL_THROUGH_SLOT = 0x15,
    JUMP_THROUGH_SLOT = 0x25,

    DIRECT_LENGTH = 5,
    INDIRECT_LENGTH = 6,
    /* Register moves may come between a call and its marker. */
    MARKER_REACH = 40
};

static const uint8_t branch_target[] = {0xf3, 0x0f, 0x1e, 0xfa}; /* endbr64 */

static int32_t operand_before(const uint8_t *end)
{
    int32_t operand;

    memcpy(&operand, end - sizeof operand, sizeof operand);
    return operand;
}

/* What the instruction that ends at `end` refers to. */
static const uint8_t *target_of(const uint8_t *end)
{
    return (const uint8_t *)((uintptr_t)end + (uintptr_t)(intptr_t)operand_before(end));
}

static const void *slot_value(const uint8_t *slot)
{
    if ((uintptr_t)slot % sizeof(void *) != 0 || !code_is_readable(slot, sizeof(void *)))
        return NULL;
    return *(const void *const *)slot;
}

/* Whether `code` is `hook` or its stub in the procedure linkage table. */
static bool leads_to(const uint8_t *code, const void *hook)
{
    if (code == hook)
        return true;
    if (!code_is_readable(code, INDIRECT_LENGTH))
        return false;
    if (memcmp(code, branch_target, sizeof branch_target) == 0)
        code += sizeof branch_target;
    code += *code == PREFIX_BND;
    return code_is_readable(code, INDIRECT_LENGTH) && code[0] == OP_INDIRECT &&
           code[1] == JUMP_THROUGH_SLOT && slot_value(target_of(code + INDIRECT_LENGTH)) == hook;
}

/* Whether the instruction that ends at `end` goes to `hook` in one of the two given forms. */
static const uint8_t *branch_ending_at(const uint8_t *end, uint8_t direct, uint8_t through_slot,
                                       const void *hook)
{
    if (end[-DIRECT_LENGTH] == direct && leads_to(target_of(end), hook))
        return end - DIRECT_LENGTH;
    if (end[-DIRECT_LENGTH] == through_slot && end[-INDIRECT_LENGTH] == OP_INDIRECT &&
        slot_value(target_of(end)) == hook)
        return end - INDIRECT_LENGTH;
    return NULL;
}

bool x86_find_call(const uint8_t *site, const void *hook, struct byte_edit *edit)
{
    if (!code_is_readable(site - INDIRECT_LENGTH, INDIRECT_LENGTH))
        return false;
    edit->at = branch_ending_at(site, OP_CALL, CALL_THROUGH_SLOT, hook);
    edit->byte = edit->at == site - DIRECT_LENGTH ? OP_TEST_EAX : OP_TEST_MEMORY;
    return edit->at != NULL;
}

bool x86_next_jump(struct code_range *code, const void *hook, struct byte_edit *edit)
{
    while (code->end - code->start >= INDIRECT_LENGTH) {
        const uint8_t *end = code->start++ + INDIRECT_LENGTH;

        *edit =
            (struct byte_edit){branch_ending_at(end, OP_JUMP, JUMP_THROUGH_SLOT, hook), OP_RETURN};
        if (edit->at != NULL)
            return true;
    }
    return false;
}

/* Reads `at` as the last two bytes of an instruction before its 32-bit operand. Returns the address
 * that such an instruction would load, or NULL. */
static const void *address_loaded(const uint8_t *at)
{
    const uint8_t *end = at + 2 + sizeof(int32_t);
    bool is_relative = (at[1] & 0xc7) == 0x05;

    if (at[0] == OP_LEA && is_relative)
        return target_of(end);
    if (at[0] == OP_LOAD && is_relative)
        return slot_value(target_of(end));
    if ((at[1] & 0xf8) == OP_LOAD_IMMEDIATE ||
        (at[0] == OP_STORE_IMMEDIATE && (at[1] & 0xf8) == 0xc0))
        return (const void *)(uintptr_t)(uint32_t)operand_before(end);
    return NULL;
}

const void *x86_next_address(struct code_range *code)
{
    while (code->end - code->start >= INDIRECT_LENGTH) {
        const void *address = address_loaded(code->start++);

        if (address != NULL)
            return address;
    }
    return NULL;
}

bool x86_is_marked(const uint8_t *site)
{
    static const uint8_t marker[] = {PATCH_MARKER_BYTES};
    size_t reach = code_is_readable(site, MARKER_REACH) ? MARKER_REACH : sizeof marker;

    return code_is_readable(site, reach) && memmem(site, reach, marker, sizeof marker) != NULL;
}
