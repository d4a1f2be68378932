/* Finding a function's entry in .eh_frame, and the common entry that it refers to. */
#ifndef TPROF_SAMPLER_FRAMES_ENTRY_H
#define TPROF_SAMPLER_FRAMES_ENTRY_H
#include "libtrace/sampler/frames/reader.h"

struct frame_entry {
    uintptr_t start, end; /* of the function */
    uint64_t code_unit, data_unit, return_register;
    bool is_signal_frame;
    struct reader common_instructions, instructions;
};

/* `tables` is the address of the binary's .eh_frame_hdr. */
bool frame_entry_find(struct memory *memory, uintptr_t tables, uintptr_t address,
                      struct frame_entry *entry);

#endif
