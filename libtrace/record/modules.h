/* The modules of this process: the program and the shared libraries that code addresses lie in. */
#ifndef TPROF_RECORD_MODULES_H
#define TPROF_RECORD_MODULES_H
#include <stdint.h>

struct module {
    uintptr_t start, end; /* `end` is 0 while it is not loaded */
    uintptr_t bias;       /* what the loader added to the addresses in the file */
    const char *path;
    const char *loader_name; /* empty for the program, and perhaps relative */
    uint32_t number;
};

/* Returns the module that holds `address`, and defines it on first use; NULL if there is none. Call
 * it without the recorder's lock, which it takes for a new module. */
const struct module *module_at(const void *address);

/* Calls `forget`, under the recorder's lock, for each module that a dlclose has unloaded. */
void modules_forget_unloaded(void (*forget)(uintptr_t start, uintptr_t end));

/* Names to the watcher the modules that were found before the process had files, or by its parent.
 * Needs the lock. */
void modules_tell_watcher(void);

#endif
