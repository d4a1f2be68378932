/* Measuring what the function hooks cost, so that reports can state the overhead. */
#ifndef TPROF_RECORD_HOOK_COST_H
#define TPROF_RECORD_HOOK_COST_H
#include <stdint.h>

/* Returns the ticks that 1,000 events take in the hooks' fast path on this processor. */
uint64_t hook_cost_measure(void);

#endif
