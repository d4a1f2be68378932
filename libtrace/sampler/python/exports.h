/* Finding the symbols that a loaded module exports. dlsym would take the loader's lock, which the
 * interrupted code may hold. */
#ifndef TPROF_PYTHON_EXPORTS_H
#define TPROF_PYTHON_EXPORTS_H
#include "libtrace/sampler/checked_memory.h"

struct exports {
    struct checked_memory *memory;
    uintptr_t bias, hash_table, symbols, names;
};

struct exported {
    uintptr_t address; /* 0 if the module does not define the symbol */
    size_t size;
};

/* `map` is the address of the loader's struct link_map for the module. */
struct exports exports_of(struct checked_memory *memory, uintptr_t map);

struct exported exports_find(const struct exports *exports, const char *name);

#endif
