/* A filter in Score-P's syntax: doc/overhead.md describes it. */
#ifndef TPROF_FILTER_RULES_H
#define TPROF_FILTER_RULES_H
#include <stdbool.h>
#include <stddef.h>

#define RULES_FILE_LIMIT ((size_t)16 << 20)

struct rules;

/* NULL, with a line in `error` that names the file and the line, if the rules are wrong. */
struct rules *rules_load(const char *path, char *error, size_t error_size);
/* The same for `size` bytes in memory, of which messages speak as `path`. */
struct rules *rules_parse(const char *path, const char *text, size_t size, char *error,
                          size_t error_size);
void rules_free(struct rules *rules);

bool rules_name_files(const struct rules *rules);

/* `file` is NULL if it is not known. */
bool rules_exclude(const struct rules *rules, const char *name, const char *mangled,
                   const char *file);

#endif
