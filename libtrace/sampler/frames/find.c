/* Running a function's call frame instructions up to an address, which gives the rule there. */
#include "libtrace/sampler/frames/entry.h"
#include "libtrace/sampler/frames/rule.h"

#define MAX_REMEMBERED 8

/* DWARF's DW_CFA_ codes. The last three carry an operand in their lower six bits. */
enum instruction {
    NOP = 0x00,
    ADVANCE_LOC1 = 0x02,
    ADVANCE_LOC2,
    ADVANCE_LOC4,
    OFFSET_EXTENDED,
    RESTORE_EXTENDED,
    UNDEFINED,
    SAME_VALUE,
    REGISTER,
    REMEMBER_STATE,
    RESTORE_STATE,
    DEF_CFA,
    DEF_CFA_REGISTER,
    DEF_CFA_OFFSET,
    DEF_CFA_EXPRESSION,
    EXPRESSION,
    OFFSET_EXTENDED_SF,
    DEF_CFA_SF,
    DEF_CFA_OFFSET_SF,
    VAL_OFFSET,
    VAL_OFFSET_SF,
    VAL_EXPRESSION,
    AARCH64_NEGATE_RA_STATE = 0x2d,
    GNU_ARGS_SIZE,
    ADVANCE_LOC = 0x40,
    OFFSET = 0x80,
    RESTORE = 0xc0,
};
#define OPERAND_BITS 0x3f

struct machine {
    const struct frame_entry *entry;
    struct reader code;
    uintptr_t address;
    struct frame_rule *rule;
    struct frame_places initial, remembered[MAX_REMEMBERED];
    size_t remembered_count;
};

static uint64_t read_offset(struct machine *machine, bool is_signed)
{
    return read_leb(&machine->code, is_signed) * machine->entry->data_unit;
}

/* Passes over an expression, and returns where it is. */
static uint64_t read_expression(struct machine *machine)
{
    uint64_t place = machine->code.at - machine->rule->tables;

    read_block(&machine->code, read_leb(&machine->code, false));
    return place;
}

static void set_place(struct machine *machine, uint64_t target, enum place_kind kind,
                      uint64_t number)
{
    if (target < FRAME_REGISTERS) {
        machine->rule->places.kinds[target] = kind;
        machine->rule->places.numbers[target] = (int32_t)number;
    }
}

static void restore_place(struct machine *machine, uint64_t target)
{
    if (target < FRAME_REGISTERS)
        set_place(machine, target, machine->initial.kinds[target],
                  (uint64_t)machine->initial.numbers[target]);
}

/* Runs an instruction whose first operand is a register. */
static bool change_place(struct machine *machine, enum instruction instruction, uint64_t target)
{
    if (instruction == OFFSET_EXTENDED || instruction == OFFSET_EXTENDED_SF)
        set_place(machine, target, PLACE_AT_OFFSET,
                  read_offset(machine, instruction == OFFSET_EXTENDED_SF));
    else if (instruction == VAL_OFFSET || instruction == VAL_OFFSET_SF)
        set_place(machine, target, PLACE_OFFSET,
                  read_offset(machine, instruction == VAL_OFFSET_SF));
    else if (instruction == EXPRESSION || instruction == VAL_EXPRESSION)
        set_place(machine, target,
                  instruction == EXPRESSION ? PLACE_AT_EXPRESSION : PLACE_EXPRESSION,
                  read_expression(machine));
    else if (instruction == UNDEFINED || instruction == SAME_VALUE)
        set_place(machine, target, instruction == UNDEFINED ? PLACE_UNDEFINED : PLACE_SAME, 0);
    else if (instruction == REGISTER)
        set_place(machine, target, PLACE_REGISTER, read_leb(&machine->code, false));
    else if (instruction == RESTORE_EXTENDED)
        restore_place(machine, target);
    else
        return false;
    return true;
}

static bool change_base(struct machine *machine, enum instruction instruction)
{
    struct frame_places *places = &machine->rule->places;

    if (instruction == DEF_CFA || instruction == DEF_CFA_SF || instruction == DEF_CFA_REGISTER) {
        uint64_t source = read_leb(&machine->code, false);

        if (source >= FRAME_REGISTERS)
            return false;
        places->base_register = (uint8_t)source;
    }
    if (instruction == DEF_CFA || instruction == DEF_CFA_OFFSET) {
        places->base_number = (int32_t)read_leb(&machine->code, false);
    } else if (instruction == DEF_CFA_SF || instruction == DEF_CFA_OFFSET_SF) {
        places->base_number = (int32_t)read_offset(machine, true);
    } else if (instruction == DEF_CFA_EXPRESSION) {
        places->base_register = BASE_BY_EXPRESSION;
        places->base_number = (int32_t)read_expression(machine);
    }
    return true;
}

/* An advance past the address ends the rule's code, and the instructions that count. */
static bool advance(struct machine *machine, uint64_t units)
{
    uintptr_t next = machine->rule->start + units * machine->entry->code_unit;

    if (next <= machine->address) {
        machine->rule->start = next;
    } else {
        machine->rule->end = next < machine->rule->end ? next : machine->rule->end;
        machine->code.end = machine->code.at;
    }
    return true;
}

static bool remember(struct machine *machine)
{
    if (machine->remembered_count == MAX_REMEMBERED)
        return false;
    machine->remembered[machine->remembered_count++] = machine->rule->places;
    return true;
}

static bool recall(struct machine *machine)
{
    if (machine->remembered_count == 0)
        return false;
    machine->rule->places = machine->remembered[--machine->remembered_count];
    return true;
}

static bool run_instruction(struct machine *machine)
{
    unsigned code = (unsigned)read_unsigned(&machine->code, 1);

    switch (code > OPERAND_BITS ? code & ~OPERAND_BITS : code) {
    case NOP:
    case AARCH64_NEGATE_RA_STATE:
        return true;
    case GNU_ARGS_SIZE:
        read_leb(&machine->code, false);
        return true;
    case ADVANCE_LOC:
        return advance(machine, code & OPERAND_BITS);
    case ADVANCE_LOC1:
    case ADVANCE_LOC2:
    case ADVANCE_LOC4:
        return advance(machine, read_unsigned(&machine->code, 1U << (code - ADVANCE_LOC1)));
    case REMEMBER_STATE:
        return remember(machine);
    case RESTORE_STATE:
        return recall(machine);
    case DEF_CFA:
    case DEF_CFA_SF:
    case DEF_CFA_REGISTER:
    case DEF_CFA_OFFSET:
    case DEF_CFA_OFFSET_SF:
    case DEF_CFA_EXPRESSION:
        return change_base(machine, code);
    case OFFSET:
        return change_place(machine, OFFSET_EXTENDED, code & OPERAND_BITS);
    case RESTORE:
        return change_place(machine, RESTORE_EXTENDED, code & OPERAND_BITS);
    default:
        return change_place(machine, code, read_leb(&machine->code, false));
    }
}

static bool run(struct machine *machine, struct reader code)
{
    for (machine->code = code; reader_has_more(&machine->code);)
        if (!run_instruction(machine))
            return false;
    return !machine->code.has_failed;
}

bool frame_rule_find(struct memory *memory, uintptr_t tables, uintptr_t address,
                     struct frame_rule *rule)
{
    struct frame_entry entry;
    struct machine machine = {.entry = &entry, .address = address, .rule = rule};

    if (!frame_entry_find(memory, tables, address, &entry) ||
        entry.return_register >= FRAME_REGISTERS)
        return false;
    *rule = (struct frame_rule){.start = entry.start,
                                .end = entry.end,
                                .tables = tables,
                                .return_register = (uint8_t)entry.return_register,
                                .is_signal_frame = entry.is_signal_frame};
    if (!run(&machine, entry.common_instructions))
        return false;
    machine.initial = rule->places;
    return run(&machine, entry.instructions);
}
