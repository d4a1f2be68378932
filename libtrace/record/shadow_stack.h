/* Entering and leaving calls on a location's shadow stack, in all the cases that the fast paths
 * leave out: pauses, counters, and calls that ended without their exit hook.
 * The caller holds the guard, except for stack_unwind_to. */
#ifndef TPROF_RECORD_SHADOW_STACK_H
#define TPROF_RECORD_SHADOW_STACK_H
#include "libtrace/record/thread.h"

/* Writes the entries of the calls that began during a pause and are still open after it. */
void stack_emit_unrecorded(struct tprof_thread *thread, uint64_t time);

/* Enters `frame` at the time frame.start. Unless `is_recorded`, no event is written yet. */
void stack_push(struct tprof_thread *thread, struct frame frame, bool is_recorded);

/* Leaves the top frame. */
void stack_pop(struct tprof_thread *thread, uint64_t time);

/* Leaves the frames above `keep`, whose calls can no longer return, and counts them as repairs. */
void stack_repair(struct tprof_thread *thread, const struct frame *keep, uint64_t time);

/* Leaves `frame`, whose function returns. Regions that outlive it are entered again after it. */
void stack_return(struct tprof_thread *thread, const struct frame *frame, uint64_t time);

/* Returns the innermost frame whose call can still be running, given that a function is now entered
 * with `stack_pointer` and its hook returns to `site`. */
const struct frame *stack_innermost_alive(const struct tprof_thread *thread,
                                          uintptr_t stack_pointer, const void *site);

/* Leaves the calls that a longjmp or an exception skips, after which the program goes on with
 * `stack_pointer`. */
void stack_unwind_to(uintptr_t stack_pointer, bool is_longjmp);

#endif
