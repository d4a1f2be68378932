/* Paths inside this process's result directory. Each function needs the lock, and its answer is
 * valid until the next call of the same function. */
#ifndef TPROF_RECORD_RESULT_PATHS_H
#define TPROF_RECORD_RESULT_PATHS_H
#include <stdio.h>

/* RESULT/name */
const char *result_path(const char *name);

/* RESULT/folder/name */
const char *result_entry_path(const char *folder, const char *name);

/* A file in this process's own folder of the spool. An empty `name` gives the folder. */
const char *process_path(const char *name);

/* Formats into the array `buffer` and yields it. A text that is too long is cut off. */
#define PRINT_INTO(buffer, ...) (snprintf(buffer, sizeof(buffer), __VA_ARGS__) < 0 ? "" : (buffer))

#endif
