#include "libtrace/unwind/walk.h"

#include <unwind.h>

struct stack_walk {
    frame_visitor *visit;
    void *data;
    struct caller last; /* the frame that was reached last, or the one to start from */
    bool has_started;   /* the unwinder has passed the frames inside the first one */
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

    bool goes_on = walk->visit(walk->last, frame, walk->data);

    walk->last = frame;
    return goes_on ? _URC_NO_REASON : _URC_END_OF_STACK;
}

struct caller walk_stack(struct caller first, frame_visitor *visit, void *data)
{
    struct stack_walk walk = {.visit = visit, .data = data, .last = first};

    _Unwind_Backtrace(on_frame, &walk);
    return walk.last;
}
