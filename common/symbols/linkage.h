/* What a module's file tells the dynamic loader: its code, the functions that it calls by name, and
 * those that it offers. */
#ifndef TPROF_SYMBOLS_LINKAGE_H
#define TPROF_SYMBOLS_LINKAGE_H
#include "common/base/intern.h"
#include "common/symbols/branches.h"

#include <gelf.h>

/* Set `elf`, which may be NULL, and the rest to zeros. Each table is read on first use. */
struct linkage {
    Elf *elf;
    bool has_imports, has_exports;
    struct map slots; /* from a slot's address to its index in `imports` */
    ARRAY(struct import) imports;
    struct intern exports;
};

struct import {
    const char *symbol;
    uint64_t own_address; /* of the module's own function of that name, or 0 */
};

/* Returns the segment of code around `address`, which is empty if there is none. */
struct machine_code linkage_code(const struct linkage *linkage, uint64_t address);

/* Returns the function whose address the loader writes into `slot`, or NULL. */
const struct import *linkage_import(struct linkage *linkage, uint64_t slot);

bool linkage_exports(struct linkage *linkage, const char *symbol);

void linkage_free(struct linkage *linkage);

#endif
