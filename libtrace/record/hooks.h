/* The hooks that -finstrument-functions calls. */
#ifndef TPROF_RECORD_HOOKS_H
#define TPROF_RECORD_HOOKS_H
#include "libtrace/adapter.h"

TPROF_EXPORT void __cyg_profile_func_enter(void *function, void *caller);
TPROF_EXPORT void __cyg_profile_func_exit(void *function, void *caller);

/* The ticks that 1,000 events take in the hooks' fast path, on this processor. */
uint64_t hooks_measure(void);

#endif
