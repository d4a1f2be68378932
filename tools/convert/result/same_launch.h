/* Decides whether several results come from one launch, and so may be joined. */
#ifndef TPROF_CONVERT_RESULT_SAME_LAUNCH_H
#define TPROF_CONVERT_RESULT_SAME_LAUNCH_H
#include <stdbool.h>
#include <stddef.h>

/* Returns false, with a failure noted (failure.h), unless they do. It changes none of the results.
 * `draft` is a folder that no other process uses. */
bool same_launch_check(const char *const *results, size_t count, const char *draft);

#endif
