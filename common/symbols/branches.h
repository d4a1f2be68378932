/* Decodes the few instructions of x86-64 and AArch64 by which code passes control to another
 * function. Nothing outside the given bytes is read. */
#ifndef TPROF_SYMBOLS_BRANCHES_H
#define TPROF_SYMBOLS_BRANCHES_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct machine_code {
    unsigned machine; /* as in an ELF header */
    uint64_t address; /* of the first byte */
    const uint8_t *bytes;
    size_t size;
};

struct branch {
    uint64_t target;
    bool is_slot; /* `target` is a slot of the global offset table, which holds the real target */
};

/* Decodes the call whose last byte is at `address`. False for a call through a register. */
bool branch_of_call(const struct machine_code *code, uint64_t address, struct branch *call);

/* Decodes a jump that starts at `address` and can reach far. On x86-64 any byte may look like the
 * start of one, so the result counts only if something known lies at its target. */
bool branch_of_jump(const struct machine_code *code, uint64_t address, struct branch *jump);

/* Finds the slot through which a stub of the procedure linkage table at `address` jumps. */
bool branch_of_stub(const struct machine_code *code, uint64_t address, uint64_t *slot);

#endif
