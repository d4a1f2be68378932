/* Applying a rule to a frame's registers. Of DWARF's expressions, it knows those that describe the
 * frames of signals, of calls through the PLT, and of functions that align their stack. */
#include "libtrace/sampler/frames/rule.h"

#include "common/base/return_address.h"

#define MAX_VALUES 8

/* DWARF's DW_OP_ codes. */
enum operation {
    DEREF = 0x06,
    CONST1U = 0x08,
    CONST8S = 0x0f,
    CONSTU,
    CONSTS,
    DUP,
    DROP,
    AND = 0x1a,
    MINUS = 0x1c,
    MUL = 0x1e,
    OR = 0x21,
    PLUS,
    PLUS_UCONST,
    SHL,
    SHR,
    GE = 0x2a,
    LIT0 = 0x30,
    LIT31 = 0x4f,
    BREG0 = 0x70,
    BREG31 = 0x8f,
};

struct step {
    struct memory *memory;
    const struct frame_rule *rule;
    const struct frame_registers *frame;
    uint64_t values[MAX_VALUES]; /* an expression's stack */
    size_t count;
    bool has_failed;
};

static uint64_t fail(struct step *step)
{
    step->has_failed = true;
    return 0;
}

static uint64_t word_at(struct step *step, uint64_t address)
{
    if (address == 0 || address % sizeof(uint64_t) != 0 ||
        !step->memory->is_readable(step->memory, address, sizeof(uint64_t)))
        return fail(step);
    return *(const uint64_t *)address;
}

static uint64_t register_value(struct step *step, uint64_t number)
{
    return number < FRAME_REGISTERS ? step->frame->values[number] : fail(step);
}

static void push(struct step *step, uint64_t value)
{
    if (step->count < MAX_VALUES)
        step->values[step->count++] = value;
    else
        fail(step);
}

static uint64_t pop(struct step *step)
{
    return step->count > 0 ? step->values[--step->count] : fail(step);
}

static uint64_t combine(struct step *step, enum operation operation)
{
    uint64_t right = pop(step), left = pop(step);

    switch (operation) {
    case AND:
        return left & right;
    case OR:
        return left | right;
    case PLUS:
        return left + right;
    case MINUS:
        return left - right;
    case MUL:
        return left * right;
    case SHL:
        return right < 64 ? left << right : 0;
    case SHR:
        return right < 64 ? left >> right : 0;
    case GE:
        return (int64_t)left >= (int64_t)right;
    default:
        return fail(step);
    }
}

/* Takes an operation's operands off the stack, and returns its result. */
static uint64_t operate(struct step *step, enum operation operation, struct reader *code)
{
    if (operation >= LIT0 && operation <= LIT31)
        return operation - LIT0;
    if (operation >= BREG0 && operation <= BREG31)
        return register_value(step, operation - BREG0) + read_leb(code, true);
    if (operation >= CONST1U && operation <= CONST8S)
        return (operation % 2 ? read_signed : read_unsigned)(code, 1U << (operation - CONST1U) / 2);
    if (operation == CONSTU || operation == CONSTS)
        return read_leb(code, operation == CONSTS);
    if (operation == PLUS_UCONST)
        return pop(step) + read_leb(code, false);
    if (operation == DUP)
        return step->count > 0 ? step->values[step->count - 1] : fail(step);
    return operation == DEREF ? word_at(step, pop(step)) : combine(step, operation);
}

/* The stack starts with `base`. The expression for the base itself does not look at it. */
static uint64_t evaluate(struct step *step, int32_t place, uint64_t base)
{
    struct reader reader = reader_at(step->memory, step->rule->tables + (uint64_t)place);
    struct reader code = read_block(&reader, read_leb(&reader, false));

    step->count = 0;
    push(step, base);
    while (reader_has_more(&code) && !step->has_failed) {
        enum operation operation = (enum operation)read_unsigned(&code, 1);

        if (operation == DROP)
            pop(step);
        else
            push(step, operate(step, operation, &code));
    }
    return code.has_failed ? fail(step) : pop(step);
}

static uint64_t callers_value(struct step *step, enum place_kind kind, int32_t number,
                              uint64_t base)
{
    switch (kind) {
    case PLACE_AT_OFFSET:
        return word_at(step, base + (uint64_t)number);
    case PLACE_OFFSET:
        return base + (uint64_t)number;
    case PLACE_REGISTER:
        return register_value(step, (uint64_t)number);
    case PLACE_AT_EXPRESSION:
        return word_at(step, evaluate(step, number, base));
    case PLACE_EXPRESSION:
        return evaluate(step, number, base);
    default:
        return 0;
    }
}

/* In an epilogue, a rule may still name a place for a register that was restored. So only the
 * failure to find the base or the return address counts. */
bool frame_rule_apply(struct memory *memory, const struct frame_rule *rule,
                      struct frame_registers *registers)
{
    const struct frame_places *places = &rule->places;
    const struct frame_registers frame = *registers;
    struct step step = {.memory = memory, .rule = rule, .frame = &frame};
    uint64_t base = places->base_register == BASE_BY_EXPRESSION
                        ? evaluate(&step, places->base_number, 0)
                        : frame.values[places->base_register] + (uint64_t)places->base_number;
    bool is_found = !step.has_failed;

    registers->values[STACK_REGISTER] = base;
    for (size_t i = 0; i < FRAME_REGISTERS; i++) {
        if (places->kinds[i] == PLACE_SAME)
            continue;
        step.has_failed = false;
        registers->values[i] = callers_value(&step, places->kinds[i], places->numbers[i], base);
        is_found &= !step.has_failed || i != rule->return_register;
    }
    registers->address = without_signature(registers->values[rule->return_register]);
    return is_found;
}
