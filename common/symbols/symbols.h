/* Names, files and lines of code addresses, from ELF and DWARF. */
#ifndef TPROF_SYMBOLS_SYMBOLS_H
#define TPROF_SYMBOLS_SYMBOLS_H
#include <elfutils/libdw.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct symbol {
    const char *name;    /* the function, demangled; "module+0x1234" if it has no known name */
    const char *mangled; /* its symbol, or the same as `name` */
    const char *module;  /* the path of its binary */
    const char *file;    /* NULL without debug information */
    uint32_t line;       /* of the address itself */
    uint64_t offset;     /* from the function's start */
    bool is_named;
};

struct symbols;

struct symbols *symbols_new(void);
void symbols_free(struct symbols *symbols);

/* Returns the number of a binary. If the file no longer has this build id, it gives no names.
 * Without a build id any file is trusted. */
uint32_t symbols_add_module(struct symbols *symbols, const char *path, const void *build_id,
                            size_t build_id_size);

/* `address` is as in the file, before relocation. Never NULL; it holds until symbols_free. */
const struct symbol *symbols_find(struct symbols *symbols, uint32_t module, uint64_t address);

/* The compilation unit that holds `address`, and in `*address` the same place as DWARF counts. */
bool symbols_unit(struct symbols *symbols, uint32_t module, uint64_t *address, Dwarf_Die *unit);

/* The path of a source file that `unit` names, absolute if that is known. */
char *symbols_source_path(Dwarf_Die *unit, const char *file);

/* A symbol as its author wrote it: demangled, and without the suffix of a compiler's clone. */
char *symbols_readable(const char *mangled);

uint32_t symbols_module_count(const struct symbols *symbols);

/* Why the module gave no names although it was asked for some, or NULL. */
const char *symbols_problem(const struct symbols *symbols, uint32_t module);

#endif
