#include "libtrace/record/handler_masks.h"

#include "common/base/sys.h"
#include "libtrace/record/false_mask.h"
#include "libtrace/record/recorder.h"
#include "libtrace/record/wrap.h"

#define LENT TPROF_BORROWED_SIGNAL

DECLARE_REAL(sigaction)

static enum handler_masks present_stage;
/* The signals for which the kernel's mask and the program's differ in the borrowed one. */
static uint64_t flipped;

static bool blocks(const struct sigaction *action)
{
    return sigismember(&action->sa_mask, LENT) == 1;
}

static void flip(struct sigaction *action)
{
    (blocks(action) ? sigdelset : sigaddset)(&action->sa_mask, LENT);
}

bool handler_masks_are_shielded(void)
{
    return LOAD(present_stage) == MASKS_SHIELDED;
}

bool handler_masks_would_break(const struct sigaction *action)
{
    return is_handled(action) && blocks(action) && !false_mask_has_witness(&action->sa_mask);
}

static bool needs_flip(int number, const struct sigaction *action)
{
    enum handler_masks stage = LOAD(present_stage);

    if (number == LENT || !is_handled(action) || stage == MASKS_UNUSED || stage == MASKS_RESTORED)
        return false;

    bool is_full = blocks(action) && false_mask_has_witness(&action->sa_mask);

    if (is_full)
        false_mask_note_use();
    return stage == MASKS_SHIELDED && (action->sa_flags & SA_ONSTACK) ? !blocks(action) : is_full;
}

/* Turns the kernel's action into the program's, and returns whether they differ. The bit is out of
 * date if `signal` has replaced the action since. */
static bool flip_back(int number, struct sigaction *action)
{
    bool is_flipped = (LOAD(flipped) & SIGNAL_BIT(number)) &&
                      (blocks(action) ? (action->sa_flags & SA_ONSTACK) != 0
                                      : false_mask_has_witness(&action->sa_mask));

    if (is_flipped)
        flip(action);
    return is_flipped;
}

int handler_masks_change(int number, const struct sigaction *action, struct sigaction *old)
{
    bool flips = needs_flip(number, action) && !tprof_in_vfork_child();
    struct sigaction changed;

    if (flips) {
        changed = *action;
        flip(&changed);
    }
    if (REAL(sigaction)(number, flips ? &changed : action, old) != 0)
        return -1;
    if (old != NULL)
        flip_back(number, old);
    if (flips)
        __atomic_fetch_or(&flipped, SIGNAL_BIT(number), __ATOMIC_RELAXED);
    else if (action != NULL && (LOAD(flipped) & SIGNAL_BIT(number)) && !tprof_in_vfork_child())
        __atomic_fetch_and(&flipped, ~SIGNAL_BIT(number), __ATOMIC_RELAXED);
    return 0;
}

static void change_present_handlers(void *unused)
{
    struct sigaction action;

    (void)unused;
    for (int number = 1; number < NSIG; number++) {
        if (REAL(sigaction)(number, NULL, &action) != 0)
            continue;

        bool was_flipped = flip_back(number, &action);

        if (was_flipped != needs_flip(number, &action))
            handler_masks_change(number, &action, NULL);
    }
}

void handler_masks_advance(enum handler_masks stage)
{
    for (enum handler_masks before = LOAD(present_stage); before < stage;) {
        if (__atomic_compare_exchange_n(&present_stage, &before, stage, false, __ATOMIC_ACQ_REL,
                                        __ATOMIC_ACQUIRE)) {
            tprof_call_aside(change_present_handlers, NULL);
            return;
        }
    }
}
