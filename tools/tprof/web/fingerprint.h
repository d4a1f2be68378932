/* Telling whether a result's files have changed, without reading them. */
#ifndef TPROF_WEB_FINGERPRINT_H
#define TPROF_WEB_FINGERPRINT_H
#include <stdint.h>

/* A number that changes when a file of the archives or of the spool in `result` is added, removed,
 * replaced or written. Other files there, such as a program's own, do not count. */
uint64_t result_fingerprint(const char *result);

#endif
