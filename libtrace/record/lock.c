#include "libtrace/record/lock.h"

#include "common/base/compiler.h"
#include "common/base/sys.h"
#include "libtrace/record/recorder.h"
#include "libtrace/record/sanitizer.h"
#include "libtrace/record/signal_mask.h"

#include <linux/futex.h>

enum {
    FREE,
    TAKEN,
    AWAITED /* it is taken, and a thread may be asleep on it */
};

static uint32_t state;
static uint64_t most_ticks;
static TPROF_THREAD_LOCAL struct {
    int depth, saved_errno;
    uint64_t saved_mask;
    uint64_t asked_at, ticks; /* `asked_at` is 0 while the process is still starting */
} holder;

void recorder_lock(void)
{
    if (holder.depth > 0) {
        holder.depth++;
        return;
    }

    uint64_t asked_at = recorder_has_files() ? recorder_now() : 0;
    uint64_t mask = signals_block();
    uint32_t expected = FREE;

    if (!__atomic_compare_exchange_n(&state, &expected, TAKEN, false, __ATOMIC_ACQUIRE,
                                     __ATOMIC_RELAXED))
        while (__atomic_exchange_n(&state, AWAITED, __ATOMIC_ACQUIRE) != FREE)
            SYS(futex, &state, FUTEX_WAIT_PRIVATE, AWAITED, NULL);
    holder.depth = 1;
    holder.saved_mask = mask;
    holder.asked_at = asked_at;
    holder.saved_errno = errno;
    sanitizer_look_away();
}

void recorder_unlock(void)
{
    if (--holder.depth > 0)
        return;
    if (holder.asked_at != 0)
        holder.ticks += recorder_now() - holder.asked_at;
    if (holder.ticks > most_ticks)
        most_ticks = holder.ticks;
    sanitizer_look_again();
    errno = holder.saved_errno;
    if (__atomic_exchange_n(&state, FREE, __ATOMIC_RELEASE) == AWAITED)
        SYS(futex, &state, FUTEX_WAKE_PRIVATE, 1);
    signals_restore(holder.saved_mask);
}

uint64_t recorder_locked_ticks(void)
{
    return most_ticks;
}

void recorder_reset_lock_after_fork(void)
{
    most_ticks = holder.ticks = 0;
    state = holder.depth > 0 ? TAKEN : FREE;
}
