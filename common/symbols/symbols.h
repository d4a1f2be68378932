/* Turns code addresses into function names, source files and lines, from ELF and DWARF. A module is
 * an executable or a shared library. Its file is read when an address in it is first looked up. */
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

/* Adds a module, unless it is known, and returns its number. If the file no longer has this build
 * id, it gives no names. Without a build id any file is trusted. */
uint32_t symbols_add_module(struct symbols *symbols, const char *path, const void *build_id,
                            size_t build_id_size);

/* `address` is as in the file, before relocation. The result is never NULL, and is valid until
 * symbols_free. */
const struct symbol *symbols_find(struct symbols *symbols, uint32_t module, uint64_t address);

/* Finds the compilation unit that holds `*address`, and turns `*address` into the address that
 * DWARF uses for the same place. Returns false if there is no such unit. */
bool symbols_unit(struct symbols *symbols, uint32_t module, uint64_t *address, Dwarf_Die *unit);

/* Returns the path, to be freed, of a source file that `unit` names. It is absolute if the unit
 * says where it was compiled. */
char *symbols_source_path(Dwarf_Die *unit, const char *file);

/* Returns a symbol's name as the programmer wrote it, to be freed: demangled, and without the
 * suffix of a compiler's clone or of a symbol version. */
char *symbols_readable(const char *mangled);

uint32_t symbols_module_count(const struct symbols *symbols);

/* Returns a sentence on why the module gave no names, or NULL if it did or was never asked. */
const char *symbols_problem(const struct symbols *symbols, uint32_t module);

#endif
