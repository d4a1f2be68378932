#include "libtrace/record/handler_shield.h"

#include "common/base/sys.h"
#include "libtrace/record/recorder.h"
#include "libtrace/record/wrap.h"

DECLARE_REAL(sigaction)

static bool is_up;
static uint64_t shielded; /* one bit for each signal */

static bool needs_shield(int number, const struct sigaction *action)
{
    return number != TPROF_BORROWED_SIGNAL && action != NULL && action->sa_handler != SIG_DFL &&
           action->sa_handler != SIG_IGN && (action->sa_flags & SA_ONSTACK) &&
           sigismember(&action->sa_mask, TPROF_BORROWED_SIGNAL) == 0;
}

static int change_shielded(int number, const struct sigaction *action, struct sigaction *old)
{
    bool shields = needs_shield(number, action);
    struct sigaction with;

    if (shields) {
        with = *action;
        sigaddset(&with.sa_mask, TPROF_BORROWED_SIGNAL);
    }
    if (REAL(sigaction)(number, shields ? &with : action, old) != 0)
        return -1;
    if (old != NULL && (LOAD(shielded) & SIGNAL_BIT(number)))
        sigdelset(&old->sa_mask, TPROF_BORROWED_SIGNAL);
    if (shields)
        __atomic_fetch_or(&shielded, SIGNAL_BIT(number), __ATOMIC_RELAXED);
    else if (action != NULL && !tprof_in_vfork_child())
        __atomic_fetch_and(&shielded, ~SIGNAL_BIT(number), __ATOMIC_RELAXED);
    return 0;
}

int handler_shield_change(int number, const struct sigaction *action, struct sigaction *old)
{
    return (LOAD(is_up) ? change_shielded : REAL(sigaction))(number, action, old);
}

static void shield_present_handlers(void *unused)
{
    struct sigaction action;

    (void)unused;
    for (int number = 1; number < NSIG; number++)
        if (REAL(sigaction)(number, NULL, &action) == 0 && needs_shield(number, &action))
            change_shielded(number, &action, NULL);
}

void handler_shield_raise(void)
{
    if (!__atomic_exchange_n(&is_up, true, __ATOMIC_RELAXED))
        tprof_call_aside(shield_present_handlers, NULL);
}
