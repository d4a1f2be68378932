/* Running the recorder's rare and deep work on stacks of its own. An event may arrive on a small
 * thread or signal stack, which has room only for what the program itself needs. */
#ifndef TPROF_RECORD_OWN_STACK_H
#define TPROF_RECORD_OWN_STACK_H

#define OWN_STACK_SIZE (64 * 1024)

/* Calls `work` on the OWN_STACK_SIZE bytes at `stack`. Signals must be blocked. */
void call_on_stack(void (*work)(void *), void *argument, void *stack);

/* Takes the lock, and calls `work` on the stack that belongs to it. */
void call_locked(void (*work)(void *), void *argument);

#endif
