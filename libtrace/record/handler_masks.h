/* The borrowed signal in the masks of the program's handlers, which the program sees as it has set
 * them.
 *
 * A handler that blocks all signals gets a false mask (false_mask.h), so that no sample waits for
 * it. One that runs on an alternate stack of the program gets a "shield" instead: it really blocks
 * the signal, since that stack may have room for one signal only. */
#ifndef TPROF_RECORD_HANDLER_MASKS_H
#define TPROF_RECORD_HANDLER_MASKS_H
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>

enum handler_masks {
    MASKS_UNUSED,
    MASKS_FALSE,
    MASKS_SHIELDED, /* as MASKS_FALSE, but with the shields */
    MASKS_RESTORED
};

/* Changes the masks of the present handlers and of all later ones. It has no effect unless `stage`
 * comes after the present one. */
void handler_masks_advance(enum handler_masks stage);
bool handler_masks_are_shielded(void);

/* Whether the action's handler blocks the borrowed signal by name. */
bool handler_masks_would_break(const struct sigaction *action);

/* The C library's sigaction, with the mask of the present stage. */
int handler_masks_change(int number, const struct sigaction *action, struct sigaction *old);

static inline bool is_handled(const struct sigaction *action)
{
    return action != NULL && action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
}

#endif
