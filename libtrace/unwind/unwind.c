#include "libtrace/unwind/unwind.h"

#include <unwind.h>

struct stack_walk {
    bool (*visit)(uintptr_t address, void *data);
    void *data;
    struct caller last; /* the frame that was reached last, or the one to start from */
    bool has_started;   /* the unwinder has passed the frames inside the first one */
    bool was_stopped;   /* `visit` has returned false */
};

static _Unwind_Reason_Code on_frame(struct _Unwind_Context *context, void *state)
{
    struct stack_walk *walk = state;
    int was_interrupted = 0;
    struct caller frame = {_Unwind_GetIPInfo(context, &was_interrupted), _Unwind_GetCFA(context)};

    if (!walk->has_started) {
        walk->has_started = frame.address == walk->last.address;
        if (walk->has_started)
            walk->last = frame;
        return _URC_NO_REASON;
    }
    if (was_interrupted || frame.address == 0)
        return _URC_END_OF_STACK;
    step_learn(walk->last, frame);
    walk->last = frame;
    walk->was_stopped = !walk->visit(frame.address, walk->data);
    return walk->was_stopped ? _URC_END_OF_STACK : _URC_NO_REASON;
}

void unwind_uncached(struct caller first, bool (*visit)(uintptr_t address, void *data), void *data)
{
    struct stack_walk walk = {.visit = visit, .data = data, .last = first};

    _Unwind_Backtrace(on_frame, &walk);
    if (!walk.was_stopped)
        step_learn_end(walk.last);
}

static bool add_frame(uintptr_t address, void *data)
{
    struct call_stack *stack = data;

    stack->frames[stack->depth++] = address;
    return stack->depth < MAX_FRAMES;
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
            stack->depth = 1;
            unwind_uncached(first, add_frame, stack);
            return;
        }
        if (step.size == 0)
            break;
        frame = step_take(frame, step);
    }
    stack->depth = depth;
}
