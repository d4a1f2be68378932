#include "libtrace/sampler/sample_unwind.h"

#include "common/base/find_object.h"
#include "common/format/core.h"
#include "common/format/samples.h"
#include "libtrace/adapter.h"
#include "libtrace/sampler/checked_memory.h"

struct own_memory {
    struct memory memory;
    struct checked_memory checked;
};

static bool is_readable(struct memory *memory, uintptr_t address, size_t size)
{
    return checked_is_readable(&((struct own_memory *)memory)->checked, address, size);
}

static struct frame_registers registers_of(const mcontext_t *machine)
{
    struct frame_registers registers;

#if defined(__x86_64__)
    static const int places[FRAME_REGISTERS] = {
        REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI, REG_RBP, REG_RSP, REG_R8,
        REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP};

    for (size_t i = 0; i < FRAME_REGISTERS; i++)
        registers.values[i] = (uint64_t)machine->gregs[places[i]];
    registers.address = (uint64_t)machine->gregs[REG_RIP];
#else
    for (size_t i = 0; i < STACK_REGISTER; i++)
        registers.values[i] = machine->regs[i];
    registers.values[STACK_REGISTER] = machine->sp;
    registers.address = machine->pc;
#endif
    return registers;
}

static bool look_up(struct frame_rule *rule, uintptr_t address)
{
    struct own_memory tables = {.memory = {is_readable}};
    struct found_object object;

    return find_object(address, &object) &&
           frame_rule_find(&tables.memory, object.unwind_index, address, rule);
}

static const struct frame_rule *rule_at(struct cached_rule *cache, uintptr_t address,
                                        uint64_t code_address)
{
    struct cached_rule *cached =
        &cache[(address >> 5) * UINT64_C(0x9e3779b97f4a7c15) >> (64 - UNWIND_CACHE_BITS)];
    struct frame_rule *rule = &cached->rule;

    if (address < rule->start || address >= rule->end || cached->module != code_address - address) {
        cached->module = code_address - address;
        if (!look_up(rule, address))
            rule->end = 0;
    }
    return rule->end != 0 ? rule : NULL;
}

size_t sample_unwind(struct unwind_cache *cache, const ucontext_t *context, uint64_t *frames,
                     uintptr_t *stack_pointers)
{
    struct own_memory stack = {.memory = {is_readable}};
    struct frame_registers registers = registers_of(&context->uc_mcontext);
    uintptr_t address = registers.address;
    size_t count = 0;

    while (count < SAMPLES_MAX_FRAMES - 1) {
        uint64_t code_address = tprof_code_address((const void *)address);

        /* A caller outside every module most likely comes from a wrong unwind table. */
        if (count > 0 && code_address >> SPOOL_ADDRESS_BITS == 0)
            break;
        stack_pointers[count] = registers.values[STACK_REGISTER];
        frames[count++] = code_address;

        const struct frame_rule *rule = rule_at(cache->rules, address, code_address);

        if (rule == NULL || !frame_rule_apply(&stack.memory, rule, &registers))
            break;
        if (registers.address == 0)
            return count;
        /* A return address may belong to the next line or function. */
        address = registers.address - !rule->is_signal_frame;
    }
    stack_pointers[count] = UINTPTR_MAX;
    frames[count++] = SAMPLES_UNKNOWN_CALLERS;
    return count;
}
