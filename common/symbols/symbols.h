/* Turns code addresses into function names, source files and lines, from ELF and DWARF. A module is
 * an executable or a shared library. Its file is read when an address in it is first looked up, and
 * its DWARF when a line or a unit is first wanted. */
#ifndef TPROF_SYMBOLS_SYMBOLS_H
#define TPROF_SYMBOLS_SYMBOLS_H
#include "common/symbols/compilers.h"
#include "common/symbols/demangle.h"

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

/* Names a folder with copies of modules, each under the name that copy_name.h gives it. A copy is
 * read if the module's own file is missing or has another build id, or if the module has no build
 * id. Call this before the first look-up. */
void symbols_use_copies(struct symbols *symbols, const char *folder);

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

/* With -gsplit-dwarf, symbols_unit finds a skeleton that has only the lines. This replaces it by
 * the unit that has the functions. Returns false if that cannot be found. */
bool symbols_whole_unit(struct symbols *symbols, uint32_t module, Dwarf_Die *unit);

/* The compiler of the code at `address`, often with its flags, or NULL. It is valid until
 * symbols_free. */
const char *symbols_producer(struct symbols *symbols, uint32_t module, uint64_t address);

/* Adds the compilers and flags of a binary, which need not be a module. If it cannot be read, that
 * is no problem in the sense of symbols_problem. */
void symbols_compilers(struct symbols *symbols, const char *path, const void *build_id,
                       size_t build_id_size, struct compilers *compilers);

/* Returns the path, to be freed, of a source file that `unit` names. It is absolute if the unit
 * says where it was compiled. */
char *symbols_source_path(Dwarf_Die *unit, const char *file);

struct function_symbol {
    const char *mangled;
    uint64_t start, end;
};

/* Gives the module's function symbols by rising address, and false after the last. Of several
 * symbols for one address, the last is the one that symbols_find gives. */
bool symbols_function(struct symbols *symbols, uint32_t module, size_t index,
                      struct function_symbol *function);

/* Gives the function symbol around `address`, or false if there is none. It reads no DWARF. */
bool symbols_function_at(struct symbols *symbols, uint32_t module, uint64_t address,
                         struct function_symbol *function);

/* Returns the path where the run found the module, or "[unknown]". */
const char *symbols_path(const struct symbols *symbols, uint32_t module);

/* Returns the module's open file, which is valid until symbols_free, or NULL. */
Elf *symbols_elf(struct symbols *symbols, uint32_t module);

/* Returns the path of the file that is read for the module, its own or a copy, or NULL. */
const char *symbols_file(struct symbols *symbols, uint32_t module);

/* Returns the module's build id in hexadecimal, or "", to be freed. */
char *symbols_build_id(const struct symbols *symbols, uint32_t module);

uint32_t symbols_module_count(const struct symbols *symbols);

/* Returns a sentence on what the module could not tell, and why, or NULL. */
const char *symbols_problem(const struct symbols *symbols, uint32_t module);

/* Returns the errno and the module's path if an error that may pass, such as EIO, has cost names or
 * lines. Returns 0 if none has. */
int symbols_passing_error(const struct symbols *symbols, const char **path);

#endif
