#include "libtrace/record/lock.h"

#include "common/base/compiler.h"
#include "common/base/sys.h"
#include "libtrace/adapter.h"
#include "libtrace/record/sanitizer.h"
#include "libtrace/record/signal_mask.h"

#include <linux/futex.h>

enum {
    FREE,
    TAKEN,
    AWAITED /* it is taken, and a thread may be asleep on it */
};

static uint32_t state;
static TPROF_THREAD_LOCAL struct {
    int depth, saved_errno;
    uint64_t saved_mask;
} holder;

void recorder_lock(void)
{
    if (holder.depth > 0) {
        holder.depth++;
        return;
    }

    uint64_t mask = signals_block();
    uint32_t expected = FREE;

    if (!__atomic_compare_exchange_n(&state, &expected, TAKEN, false, __ATOMIC_ACQUIRE,
                                     __ATOMIC_RELAXED))
        while (__atomic_exchange_n(&state, AWAITED, __ATOMIC_ACQUIRE) != FREE)
            SYS(futex, &state, FUTEX_WAIT_PRIVATE, AWAITED, NULL);
    holder.depth = 1;
    holder.saved_mask = mask;
    holder.saved_errno = errno;
    sanitizer_look_away();
}

void recorder_unlock(void)
{
    if (--holder.depth > 0)
        return;
    sanitizer_look_again();
    errno = holder.saved_errno;
    if (__atomic_exchange_n(&state, FREE, __ATOMIC_RELEASE) == AWAITED)
        SYS(futex, &state, FUTEX_WAKE_PRIVATE, 1);
    signals_restore(holder.saved_mask);
}

void recorder_reset_lock_after_fork(void)
{
    state = holder.depth > 0 ? TAKEN : FREE;
}
