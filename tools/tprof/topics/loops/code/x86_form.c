#include "tools/tprof/topics/loops/code/x86_form.h"

/* A move is as wide as the memory that it moves: scalar code copies whole registers too. */
static uint16_t width_of(const struct x86_form *form)
{
    uint16_t bits = 0;

    for (size_t i = 0; i < form->count && !form->is_scalar; i++)
        if (form->operands[i].bits > bits &&
            (form->operation != OP_MOVE || form->is_gather || form->operands[i].is_memory))
            bits = form->operands[i].bits;
    return bits;
}

static void link_registers(const struct x86_form *form, struct instruction *instruction)
{
    static const size_t ADDENDS[] = {
        [SOURCES_FUSED_132] = 1, [SOURCES_FUSED_213] = 2, [SOURCES_FUSED_231] = 0};
    size_t last = form->count - 1;
    size_t first = form->sources == SOURCES_LAST ? last : form->sources == SOURCES_AFTER_FIRST;

    if (!form->has_no_result)
        instruction->result = form->operands[0].vector;
    if (form->is_xor && last > 0 && form->operands[last].vector == form->operands[last - 1].vector)
        return;
    for (size_t i = first; i <= last; i++)
        add_source(instruction, form->operands[i].vector,
                   form->sources >= SOURCES_FUSED_132 && i == ADDENDS[form->sources]);
}

void x86_describe(const struct x86_form *form, struct instruction *instruction)
{
    instruction->operation = form->operation;
    instruction->bits = width_of(form);
    instruction->element_bits = form->element_bits;
    for (size_t i = 0; i < form->count; i++) {
        instruction->stores += form->operands[i].is_memory && i == 0;
        instruction->loads += form->operands[i].is_memory && i > 0;
        instruction->is_for_array |= form->operands[i].is_array;
    }
    if (form->count > 0)
        link_registers(form, instruction);
}
