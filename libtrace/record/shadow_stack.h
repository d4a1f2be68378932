/* Entering and leaving on the shadow stack, in all the cases that the hooks' fast path leaves out:
 * pauses, counters, and calls that ended without a return. All of it needs the guard. */
#ifndef TPROF_RECORD_SHADOW_STACK_H
#define TPROF_RECORD_SHADOW_STACK_H
#include "libtrace/record/thread.h"

/* Records the entries that a pause kept back, now that those calls are still open after it. */
void stack_catch_up(struct tprof_thread *thread, uint64_t time);

/* Opens `frame`, at frame.start. Unless `is_recorded`, it only holds the call's place. */
void stack_push(struct tprof_thread *thread, struct frame frame, bool is_recorded);

/* Leaves the top frame. */
void stack_pop(struct tprof_thread *thread, uint64_t time);

/* Closes the frames above `keep`, whose calls can no longer return. */
void stack_repair(struct tprof_thread *thread, const struct frame *keep, uint64_t time);

/* Leaves `frame`, whose function returns. Regions that outlive it are entered again after it. */
void stack_return(struct tprof_thread *thread, const struct frame *frame, uint64_t time);

/* The innermost frame that can still be alive when a function is entered at `stack_pointer` by
 * the hook call at `site`. */
const struct frame *stack_survivor(const struct tprof_thread *thread, uintptr_t stack_pointer,
                                   const void *site);

/* The program goes on at `stack_pointer` after a longjmp, or after an exception. Takes the guard
 * itself. */
void stack_unwind_to(uintptr_t stack_pointer, bool is_longjmp);

#endif
