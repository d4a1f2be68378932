#include "libtrace/sampler/sample_stack.h"

#include "common/base/bounds.h"
#include "libtrace/adapter.h"

/* Of more open calls, only the innermost are kept. */
#define MAX_CALLS 128

bool sampled_stack_add_call(struct sampled_stack *stack, uint32_t region)
{
    if (stack->depth == SAMPLES_MAX_DEPTH - 1)
        return false;
    stack->words[stack->depth++] = samples_mark(MARK_CALL, region);
    return true;
}

static void add_open_calls(struct sampled_stack *stack)
{
    uint32_t regions[MAX_CALLS];
    size_t room = least_of(MAX_CALLS, SAMPLES_MAX_DEPTH - 2 - stack->depth);
    size_t count = tprof_open_calls(regions, room);

    if (count > room)
        sampled_stack_add_call(stack, TPROF_NO_REGION);
    for (size_t i = least_of(count, room); i-- > 0;)
        sampled_stack_add_call(stack, regions[i]);
}

void sampled_stack_take(struct sampled_stack *stack, const struct unwinder *unwinder, void *cache,
                        const ucontext_t *context, bool is_in_tracer)
{
    size_t count = unwinder->unwind(cache, context, stack->unwound, stack->stack_pointers);

    for (stack->depth = 0; stack->depth < count; stack->depth++)
        stack->words[stack->depth] = stack->unwound[count - 1 - stack->depth];
    if (is_in_tracer)
        stack->words[stack->depth++] = SAMPLES_TRACER;
    stack->frames = stack->depth;
    add_open_calls(stack);
}

size_t sampled_stack_end(struct sampled_stack *stack, enum samples_state state)
{
    stack->words[stack->depth] = samples_mark(MARK_STATE, state);
    return stack->depth + 1;
}
