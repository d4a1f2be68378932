/* The binaries that code addresses lie in. */
#ifndef TPROF_RECORD_MODULES_H
#define TPROF_RECORD_MODULES_H
#include <stdint.h>

struct module {
    uintptr_t start, end; /* `end` is 0 while it is not loaded */
    uintptr_t bias;
    const char *path;
    const char *loader_name;
    uint32_t number;
};

/* Defines the module on first use; NULL for an address outside all. Call it without the recorder's
 * lock, since it may take the loader's. */
const struct module *module_at(const void *address);

/* After dlclose: calls `forget`, under the recorder's lock, for each module that has gone. */
void modules_sweep(void (*forget)(uintptr_t start, uintptr_t end));

#endif
