#include "libtrace/unwind/unwind.h"

#include "libtrace/unwind/steps.h"
#include "libtrace/unwind/walk.h"

static bool add_caller(struct caller frame, struct caller caller, void *data)
{
    struct call_stack *stack = data;

    step_learn(frame, caller);
    stack->frames[stack->depth++] = caller.address;
    return stack->depth < MAX_FRAMES;
}

static void unwind_uncached(struct call_stack *stack, struct caller first)
{
    stack->depth = 1;

    struct caller last = walk_stack(first, add_caller, stack);

    if (stack->depth < MAX_FRAMES)
        step_learn_end(last);
}

void unwind(struct call_stack *stack, struct caller first)
{
    struct caller frame = first;
    uint32_t depth = 0;

    for (;;) {
        union step step;

        stack->frames[depth++] = frame.address;
        if (depth == MAX_FRAMES)
            break;
        if (!step_find(frame, &step)) {
            unwind_uncached(stack, first);
            return;
        }
        if (step.size == 0)
            break;
        frame = step_take(frame, step);
    }
    stack->depth = depth;
}
