/* Reads and changes the dynamic symbols and relocations of a loaded program or library.
 *
 * This may run before any constructor, even before a sanitizer has set up its wrappers of the C
 * library. It therefore calls nothing that a sanitizer wraps, not even strcmp. */
#ifndef TPROF_MPI_STUB_MODULE_H
#define TPROF_MPI_STUB_MODULE_H
#include <link.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct module {
    uintptr_t base;
    const char *path; /* "" for the program */
    const ElfW(Phdr) * segments;
    size_t segment_count;
    uintptr_t dynamic[DT_NUM]; /* the values of its dynamic section, by tag */
    uintptr_t gnu_hash, versions;
    /* The pages that were written last, with the protection that they must get back. */
    uintptr_t open_start, open_end;
    int protection;
};

/* Calls `visit` for each module in the order of loading, until it returns true. Returns whether it
 * did. No module is unloaded meanwhile, and no other thread visits one. */
bool modules_visit(bool (*visit)(struct module *module, void *data), void *data);

/* A number that changes whenever a module is loaded. */
uint64_t modules_loaded(void);

/* The name of its file counts too, since a link of that name may lead to a compatible library. */
bool module_has_soname(const struct module *module, const char *soname);

/* The symbol by which the module defines the function `name`, or NULL. */
ElfW(Sym) * module_function(const struct module *module, const char *name);

bool module_has_object(const struct module *module, const char *name);

/* Calls `visit` with the name of each function that the module defines and that is not redirected.
 * The name lasts as long as the module. */
void module_visit_functions(struct module *module,
                            void (*visit)(struct module *module, const char *name, void *data),
                            void *data);

static inline uintptr_t module_address(const struct module *module, const ElfW(Sym) * symbol)
{
    return symbol != NULL ? module->base + symbol->st_value : 0;
}

/* The next two may be used only on the module that is being visited. They return false if the
 * system forbids the change. */

/* Makes each later look-up that finds `symbol` give `address`. */
bool module_redirect(struct module *module, ElfW(Sym) * symbol, uintptr_t address);

/* Calls `replace` for each of the module's references to a symbol, with the word that holds its
 * address, and stores the result if that is not 0. */
bool module_rebind(struct module *module,
                   uintptr_t (*replace)(const char *name, const void *slot, void *data),
                   void *data);

static inline bool is_same_text(const char *a, const char *b)
{
    for (; *a == *b; a++, b++)
        if (*a == '\0')
            return true;
    return false;
}

#endif
