/* Letting the borrowed signal seem blocked on a thread that blocks all signals.
 *
 * Whether it seems blocked is read from another signal of the same mask, the witness. That needs no
 * state of ours, and follows the mask through new threads, handlers and long jumps. It works only
 * while the program treats the two signals alike. */
#ifndef TPROF_RECORD_FALSE_MASK_H
#define TPROF_RECORD_FALSE_MASK_H
#include <signal.h>
#include <stdbool.h>

bool false_mask_has_witness(const sigset_t *mask);

/* Whether this thread has neither signal blocked. */
bool false_mask_is_clear(void);

/* Whether a change of this thread's mask would block one of the two, but not the other. */
bool false_mask_would_break(int how, const sigset_t *set);

/* Changes this thread's mask with `real`, but for the borrowed signal only seemingly. */
int false_mask_change(__typeof__(sigprocmask) *real, int how, const sigset_t *set, sigset_t *old);

/* Unblocks the signal if this thread has inherited a full mask. Returns whether it is unblocked. */
bool false_mask_adopt(void);

/* Whether any thread has had a false mask. Such a thread cannot be reached when the loan ends, so
 * it puts its mask right at its next call or signal. */
bool false_mask_was_used(void);
void false_mask_note_use(void);

/* Whether the signal seems blocked, given this thread's real mask. */
bool false_mask_hides(const sigset_t *mask);

/* The first really blocks the signal if it only seems so, and returns whether it did. The second
 * undoes that. */
bool false_mask_realise(void);
void false_mask_resume(void);

/* Says that this thread's mask is the real one from now on. */
void false_mask_end(void);

#endif
