/* Walks a thread's own stack with the compiler's unwinder. That is exact, but takes some hundred
 * nanoseconds a frame, so callers remember what they learn from it. */
#ifndef TPROF_UNWIND_WALK_H
#define TPROF_UNWIND_WALK_H
#include "libtrace/unwind/caller.h"

#include <stdbool.h>

typedef bool frame_visitor(struct caller frame, struct caller caller, void *data);

/* Calls `visit` with `first` and its caller, then with that caller and the next one, and so on
 * until it returns false. `first` is the caller of a function that is still running on this thread.
 *
 * Returns the last frame that it reached. A stack ends early at a signal handler's frame, and at
 * code without unwind tables. */
struct caller walk_stack(struct caller first, frame_visitor *visit, void *data);

#endif
