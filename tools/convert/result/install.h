/* Moves a newly written archive into its result folder. */
#ifndef TPROF_CONVERT_RESULT_INSTALL_H
#define TPROF_CONVERT_RESULT_INSTALL_H
#include <stdbool.h>

/* Moves the archive's files from the folder `draft` into `result`, where they replace those of an
 * earlier archive. Returns false with errno set. */
bool install_archive(const char *result, const char *draft);

#endif
