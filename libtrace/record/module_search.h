/* Asking the loader and the kernel which binary is mapped at an address. */
#ifndef TPROF_RECORD_MODULE_SEARCH_H
#define TPROF_RECORD_MODULE_SEARCH_H
#include "common/format/core.h"
#include "libtrace/record/modules.h"

#include <stdbool.h>

struct module_search {
    uintptr_t address;              /* what to look for */
    struct module module;           /* gets all but its path and its number */
    struct spool_module definition; /* gets its build id */
};

/* Returns false if no binary holds the address. It takes no lock, because the sampler calls it
 * from a signal handler. */
bool module_search_run(struct module_search *search);

/* Returns the kernel's path for the file that is mapped at `address`, valid until the next call, or
 * NULL. Needs the lock. */
const char *module_search_path(uintptr_t address);

/* Cuts off the mark that the kernel appends to the path of a mapped file that has been deleted. */
void cut_deleted_mark(char *path);

/* Whether Go's linker has marked the program. Such a program ends by a direct system call. */
bool module_search_program_is_go(void);

#endif
