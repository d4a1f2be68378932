/* Recognising calls of the hooks in x86-64 code, and the one byte that disables each. Changing one
 * byte is safe while other threads run the code, as they see the old instruction or the new one. */
#ifndef TPROF_RECORD_PATCH_X86_H
#define TPROF_RECORD_PATCH_X86_H
#include "libtrace/record/code_layout.h"

struct byte_edit {
    const uint8_t *at;
    uint8_t byte;
};

/* True if the instruction that ends at `site` calls `hook`. The edit makes it a test, which changes
 * only the flags, as any call may. */
bool x86_find_call(const uint8_t *site, const void *hook, struct byte_edit *edit);

/* Finds the next jump to `hook` in `code`, and moves code->start past it. The edit makes it a
 * return. */
bool x86_next_jump(struct code_range *code, const void *hook, struct byte_edit *edit);

/* Finds the next address that `code` may load into a register, and moves code->start past it.
 * Returns NULL at the end. Bytes that only look like such a load yield an address too. */
const void *x86_next_address(struct code_range *code);

/* Whether the GCC plugin's marker follows the call that ends at `site`. */
bool x86_is_marked(const uint8_t *site);

#endif
