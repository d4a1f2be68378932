/* A filter: the user's rules on which functions to leave out, in Score-P's syntax. doc/overhead.md
 * describes that syntax. */
#ifndef TPROF_FILTER_RULES_H
#define TPROF_FILTER_RULES_H
#include <stdbool.h>
#include <stddef.h>

#define RULES_FILE_LIMIT ((size_t)16 << 20)

struct rules;

/* Returns NULL if the rules are wrong, with a message in `error` that names file and line. */
struct rules *rules_load(const char *path, char *error, size_t error_size);
/* The same for `size` bytes in memory. `path` is only used in messages. */
struct rules *rules_parse(const char *path, const char *text, size_t size, char *error,
                          size_t error_size);
void rules_free(struct rules *rules);

/* Whether any rule is about source files. */
bool rules_name_files(const struct rules *rules);

/* Whether the rules leave this function out. `file` is its source file, or NULL if not known. */
bool rules_exclude(const struct rules *rules, const char *name, const char *mangled,
                   const char *file);

#endif
