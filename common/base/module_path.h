/* Lists the paths of the loaded modules one at a time, for code that must dlopen each of them.
 * That cannot be done inside dl_iterate_phdr, which holds a lock of the dynamic loader. */
#ifndef TPROF_BASE_MODULE_PATH_H
#define TPROF_BASE_MODULE_PATH_H
#include <limits.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>

struct module_path_query {
    size_t to_skip;
    char *path;
};

static inline int copy_module_path(struct dl_phdr_info *module, size_t size, void *data)
{
    struct module_path_query *query = data;

    (void)size;
    if (query->to_skip-- > 0)
        return 0;
    snprintf(query->path, PATH_MAX, "%s", module->dlpi_name);
    return 1;
}

/* Copies the path of module number `index`, or returns false if there are not so many. Module 0 is
 * the program, whose path is "". */
static inline bool module_path_at(size_t index, char path[PATH_MAX])
{
    return dl_iterate_phdr(copy_module_path, &(struct module_path_query){index, path}) != 0;
}

#endif
