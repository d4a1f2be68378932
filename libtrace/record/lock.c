#include "libtrace/record/lock.h"

#include "common/base/compiler.h"
#include "common/base/sys.h"
#include "libtrace/adapter.h"
#include "libtrace/record/signal_mask.h"

#include <time.h>

#define SPINS_BEFORE_SLEEP 200
#define SLEEP_NS 20000

static bool is_locked;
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

    for (int tries = 0; __atomic_exchange_n(&is_locked, true, __ATOMIC_ACQUIRE); tries++)
        if (tries > SPINS_BEFORE_SLEEP)
            SYS(nanosleep, &(struct timespec){.tv_nsec = SLEEP_NS}, NULL);
    holder.depth = 1;
    holder.saved_mask = mask;
    holder.saved_errno = errno;
}

void recorder_unlock(void)
{
    if (--holder.depth > 0)
        return;
    errno = holder.saved_errno;
    STORE(is_locked, false);
    signals_restore(holder.saved_mask);
}

void recorder_reset_lock_after_fork(void)
{
    is_locked = holder.depth > 0;
}
