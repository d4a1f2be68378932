/* Asking the user's filter which functions and phases to leave out. A signal handler may ask, even
 * one that has interrupted malloc or the loader. Call these without the recorder's lock, as they
 * may wait for tprof-filter. */
#ifndef TPROF_RECORD_FILTER_H
#define TPROF_RECORD_FILTER_H
#include <stdbool.h>
#include <stddef.h>

/* Reads the filter now, before the program can change its directory. */
void filter_load(void);

bool filter_excludes_function(const void *function);
/* `length` is at most MAX_REGION_NAME. */
bool filter_excludes_name(const char *name, size_t length);

void filter_reset_after_fork(void);

#endif
