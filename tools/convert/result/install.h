/* Moves a newly written archive into its result folder. */
#ifndef TPROF_CONVERT_RESULT_INSTALL_H
#define TPROF_CONVERT_RESULT_INSTALL_H
#include "tools/convert/result/lock.h"

/* Moves the archive's files from the lock's draft into `result`, where they replace those of an
 * earlier archive. Returns false with a failure noted (failure.h). */
bool install_archive(const char *result, const struct result_lock *lock);

#endif
