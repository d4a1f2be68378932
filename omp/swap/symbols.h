/* Reads the dynamic symbols of an ELF file for this machine's architecture. It runs before libc's
 * constructor in every program that has libgomp, so it cannot use libelf. */
#ifndef TPROF_OMP_SYMBOLS_H
#define TPROF_OMP_SYMBOLS_H
#include <link.h>
#include <stdbool.h>
#include <stddef.h>

struct symbol_file {
    const char *bytes;
    size_t size;
    size_t count;
    const ElfW(Shdr) * symbols, *names, *versions, *defined_versions, *needed_versions;
};

/* Returns false if the file cannot be read or has no table of dynamic symbols. */
bool symbol_file_open(struct symbol_file *file, const char *path);
void symbol_file_close(struct symbol_file *file);

/* The name of symbol `index` if the file imports it, else NULL. */
const char *symbol_file_import(const struct symbol_file *file, size_t index);
/* The version of symbol `index`, or NULL if it has none. */
const char *symbol_file_version(const struct symbol_file *file, size_t index);

/* A `version` of NULL matches any. */
bool symbol_file_exports(const struct symbol_file *file, const char *name, const char *version);

#endif
