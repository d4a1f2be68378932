/* The alternate signal stack of a sampled thread. The kernel puts some kilobytes on the stack for
 * each signal, which a small thread or a coroutine may not have left. So a thread without an
 * alternate stack gets one of ours, which the wrapper of sigaltstack hides. */
#ifndef TPROF_RECORD_SIGNAL_STACK_H
#define TPROF_RECORD_SIGNAL_STACK_H
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

/* Gives this thread our stack, and installs it unless the thread has one. Returns false if there is
 * no memory. `theirs` gets the program's stack, which may be disabled. */
bool signal_stack_open(stack_t *theirs);
void signal_stack_close(void);

/* Whether a signal fits on a stack of the program, with the few calls that lead to ours. */
bool signal_stack_has_room(const stack_t *stack);

/* Does what `real`, which is sigaltstack, would do if the thread had no stack of ours. */
int signal_stack_change(__typeof__(sigaltstack) *real, const stack_t *stack, stack_t *old);

/* Calls `work` on our stack, if the thread has one. Signals must be blocked. */
void signal_stack_call(void (*work)(void *), void *argument);

/* Whether a jump to `stack_pointer` leaves an alternate stack, be it the program's or ours. */
bool signal_stack_is_left_for(uintptr_t stack_pointer);
/* Like signal_stack_call, but `jump` may unblock signals, as it leaves room for a sample. */
void signal_stack_leave(void (*jump)(void *), void *argument);

#endif
