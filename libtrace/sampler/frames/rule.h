/* A rule says how to get from a frame to its caller's. It is found in a binary's .eh_frame, whose
 * format is that of DWARF's call frame information, with the changes of the Linux Standard Base.
 *
 * Nothing here takes a lock, allocates or calls the C library, and no table makes it fault. */
#ifndef TPROF_SAMPLER_FRAMES_RULE_H
#define TPROF_SAMPLER_FRAMES_RULE_H
#include "libtrace/sampler/frames/reader.h"

/* These are DWARF's numbers. Rules for further registers are of no use in finding a caller. */
#if defined(__x86_64__)
#define FRAME_REGISTERS 17
#define STACK_REGISTER 7
#else
#define FRAME_REGISTERS 32
#define STACK_REGISTER 31
#endif

/* Where the caller's value of a register is. The frame's "base" is DWARF's canonical frame address:
 * the stack pointer before the call. */
enum place_kind {
    PLACE_SAME,
    PLACE_UNDEFINED,
    PLACE_AT_OFFSET,     /* in memory, at this offset from the base */
    PLACE_OFFSET,        /* it is the base plus this offset */
    PLACE_REGISTER,      /* in this other register */
    PLACE_AT_EXPRESSION, /* in memory, at the result of the expression this far from `tables` */
    PLACE_EXPRESSION,    /* it is that result */
};

#define BASE_BY_EXPRESSION UINT8_MAX

struct frame_places {
    int32_t base_number, numbers[FRAME_REGISTERS];
    uint8_t base_register, kinds[FRAME_REGISTERS];
};

struct frame_rule {
    uintptr_t start, end; /* of the code for which it holds */
    uintptr_t tables;
    struct frame_places places;
    uint8_t return_register;
    bool is_signal_frame;
};

struct frame_registers {
    uint64_t values[FRAME_REGISTERS];
    uint64_t address; /* the program counter */
};

/* Finds the rule for `address`, given the address of its binary's .eh_frame_hdr. */
bool frame_rule_find(struct memory *memory, uintptr_t tables, uintptr_t address,
                     struct frame_rule *rule);

/* Turns a frame's registers into its caller's, whose address is 0 at the end of the stack. Returns
 * false if the rule cannot be followed. */
bool frame_rule_apply(struct memory *memory, const struct frame_rule *rule,
                      struct frame_registers *registers);

#endif
