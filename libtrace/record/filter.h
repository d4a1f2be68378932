/* Asking the user's filter which functions and phases to leave out. Its code, libtrace-filter.so,
 * is loaded only for a run that has a filter. Call these without the lock, as they use malloc. */
#ifndef TPROF_RECORD_FILTER_H
#define TPROF_RECORD_FILTER_H
#include <stdbool.h>

/* Reads the filter now, before the program can change its directory. */
void filter_load(void);

bool filter_excludes_function(const void *function);
bool filter_excludes_name(const char *name);

void filter_reset_after_fork(void);

#endif
