/* A filter's rules on the heap, for the tools. */
#ifndef TPROF_FILTER_LOAD_H
#define TPROF_FILTER_LOAD_H
#include "common/filter/rules.h"

/* Returns NULL if the rules are wrong, with a message in `error` that names file and line. */
struct rules *rules_load(const char *path, char *error, size_t error_size);
/* The same for `size` bytes in memory. `path` is only used in messages. */
struct rules *rules_parse(const char *path, const char *text, size_t size, char *error,
                          size_t error_size);
void rules_free(struct rules *rules);

#endif
