/* Blocking all signals on the calling thread, with a system call that no wrapper sees. */
#ifndef TPROF_RECORD_SIGNAL_MASK_H
#define TPROF_RECORD_SIGNAL_MASK_H
#include <stdint.h>

/* Returns the previous mask, to give to signals_restore. */
uint64_t signals_block(void);
void signals_restore(uint64_t mask);

#endif
