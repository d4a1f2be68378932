/* Holds back the first calls on paths in a process that has recorded nothing else. A shell's search
 * for a command is thus no reason to give it a spool, or a place in the archive. The calls are
 * recorded, with their own times, as soon as the process has another event or has made many. */
#ifndef TPROF_IO_EARLY_CALLS_H
#define TPROF_IO_EARLY_CALLS_H
#include "io/wrapper.h"

/* `path` is absolute, or relative to the current folder. Returns false if the caller must record
 * the call itself. */
bool early_call_hold_back(const struct io_call *call, const char *path, int error, uint64_t end);

#endif
