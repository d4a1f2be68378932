#include "libtrace/sampler/sample_stack.h"

#include "common/base/bounds.h"
#include "libtrace/adapter.h"

bool sampled_stack_add_call(struct sampled_stack *stack, uint32_t region)
{
    if (stack->depth == SAMPLES_MAX_DEPTH - 1)
        return false;
    stack->words[stack->depth++] = samples_mark(MARK_CALL, region);
    return true;
}

size_t sampled_words_add_calls(uint64_t *words, size_t depth, const uint32_t *regions, size_t count)
{
    size_t room = least_of(TPROF_STAY_CALLS, SAMPLES_MAX_DEPTH - 2 - depth);

    if (count > room)
        words[depth++] = samples_mark(MARK_CALL, TPROF_NO_REGION);
    for (size_t i = least_of(count, room); i-- > 0;)
        words[depth++] = samples_mark(MARK_CALL, regions[i]);
    return depth;
}

static void add_open_calls(struct sampled_stack *stack)
{
    uint32_t regions[TPROF_STAY_CALLS];
    size_t count = tprof_open_calls(regions, TPROF_STAY_CALLS);

    stack->depth = sampled_words_add_calls(stack->words, stack->depth, regions, count);
}

/* Puts each Python frame after the C frame that runs it. Of too many, the innermost are kept. */
static void merge_frames(struct sampled_stack *stack, size_t count)
{
    const struct python_frames *python = &stack->python;
    size_t total = count + python->count;

    stack->depth = least_of(total, SAMPLES_MAX_FRAMES);
    for (size_t at = stack->depth, c = 0, p = 0; at-- > 0;)
        stack->words[at] =
            p < python->count && python->runners[p] <= c ? python->words[p++] : stack->unwound[c++];
    if (total > stack->depth)
        stack->words[0] = SAMPLES_UNKNOWN_CALLERS;
}

void sampled_stack_take(struct sampled_stack *stack, struct unwind_cache *cache,
                        const ucontext_t *context, bool is_in_tracer)
{
    size_t count = sample_unwind(cache, context, stack->unwound, stack->stack_pointers);

    python_frames_take(&stack->python,
                       &(struct c_stack){stack->unwound, stack->stack_pointers, count});
    merge_frames(stack, count);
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
