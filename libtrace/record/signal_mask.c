#include "libtrace/record/signal_mask.h"

#include "common/base/sys.h"

#include <signal.h>

uint64_t signals_block(void)
{
    uint64_t all = UINT64_MAX, before = 0;

    SYS(rt_sigprocmask, SIG_BLOCK, &all, &before, sizeof all);
    return before;
}

void signals_restore(uint64_t mask)
{
    SYS(rt_sigprocmask, SIG_SETMASK, &mask, NULL, sizeof mask);
}
