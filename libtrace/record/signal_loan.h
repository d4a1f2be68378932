/* The loan of TPROF_BORROWED_SIGNAL to the sampler (tprof_signal_borrow in adapter.h).
 *
 * While it lasts, the kernel has our handler, and the program's action is kept here. A program that
 * blocks all signals does not really block this one (false_mask.h). */
#ifndef TPROF_RECORD_SIGNAL_LOAN_H
#define TPROF_RECORD_SIGNAL_LOAN_H
#include <signal.h>
#include <stdbool.h>

/* Ends the loan, if there is one. `reason` completes "because …". Call it without the lock. */
void loan_end(const char *reason);

/* Each does what the C library's function would do without the loan. */
int loan_change_action(int number, const struct sigaction *action, struct sigaction *old);
int loan_change_mask(__typeof__(sigprocmask) *real, int how, const sigset_t *set, sigset_t *old);
int loan_change_stack(const stack_t *stack, stack_t *old);

/* Whether `number` is the signal, and the kernel may not have the program's action for it. */
bool loan_hides_action(int number);

/* These enclose the start of a program, which inherits that the signal is blocked or ignored. They
 * may be called in the child of vfork. */
struct bequest {
    bool has_blocked, has_ignored;
};
struct bequest loan_bequeath(void);
void loan_resume(struct bequest bequest);

/* Call the first on a thread that creates another, and the second on the new one. */
void loan_before_new_thread(void);
void loan_in_new_thread(void);

#endif
