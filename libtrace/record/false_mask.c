#include "libtrace/record/false_mask.h"

#include "common/base/sys.h"
#include "libtrace/record/recorder.h"

#define LENT TPROF_BORROWED_SIGNAL
/* Linux never sends this signal, so a program names it only among all others. */
#define WITNESS SIGSTKFLT
#define BOTH (SIGNAL_BIT(LENT) | SIGNAL_BIT(WITNESS))

static bool was_used;
static TPROF_THREAD_LOCAL bool has_ended;

static bool has(const sigset_t *set, int number)
{
    return sigismember(set, number) == 1;
}

/* Those of the two signals that this thread has really blocked. */
static uint64_t blocked(void)
{
    uint64_t mask = 0;

    SYS(rt_sigprocmask, SIG_BLOCK, NULL, &mask, sizeof mask);
    return mask & BOTH;
}

static void change_really(int how)
{
    SYS(rt_sigprocmask, how, &(uint64_t){SIGNAL_BIT(LENT)}, NULL, sizeof(uint64_t));
}

bool false_mask_has_witness(const sigset_t *mask)
{
    return has(mask, WITNESS);
}

void false_mask_note_use(void)
{
    STORE(was_used, true);
}

bool false_mask_is_clear(void)
{
    return blocked() == 0;
}

bool false_mask_would_break(int how, const sigset_t *set)
{
    if (set == NULL || has(set, LENT) == has(set, WITNESS))
        return false;
    return how == SIG_SETMASK || ((blocked() & SIGNAL_BIT(WITNESS)) != 0) == (how == SIG_UNBLOCK);
}

int false_mask_change(__typeof__(sigprocmask) *real, int how, const sigset_t *set, sigset_t *old)
{
    sigset_t without;

    if (set != NULL && how != SIG_UNBLOCK && has(set, LENT)) {
        false_mask_note_use();
        without = *set;
        sigdelset(&without, LENT);
        set = &without;
    }

    int result = real(how, set, old);

    if (result == 0 && old != NULL)
        (has(old, WITNESS) ? sigaddset : sigdelset)(old, LENT);
    return result;
}

bool false_mask_adopt(void)
{
    uint64_t mask = blocked();

    if (mask == BOTH) {
        false_mask_note_use();
        change_really(SIG_UNBLOCK);
    }
    return mask != SIGNAL_BIT(LENT);
}

bool false_mask_was_used(void)
{
    return LOAD(was_used);
}

bool false_mask_hides(const sigset_t *mask)
{
    return LOAD(was_used) && !has_ended && has(mask, WITNESS);
}

bool false_mask_realise(void)
{
    bool is_false = LOAD(was_used) && !has_ended && blocked() == SIGNAL_BIT(WITNESS);

    if (is_false)
        change_really(SIG_BLOCK);
    return is_false;
}

void false_mask_resume(void)
{
    change_really(SIG_UNBLOCK);
}

void false_mask_end(void)
{
    has_ended = has_ended || !tprof_in_vfork_child();
}
