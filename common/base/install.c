#include "common/base/install.h"

#include "common/base/alloc.h"

#include <libgen.h>
#include <stdlib.h>

static char *beside_program(const char *relative, const char *name)
{
    char *program = realpath("/proc/self/exe", NULL);
    char *folder = xasprintf("%s/%s", program != NULL ? dirname(program) : ".", relative);
    char *clean = realpath(folder, NULL);
    char *path = xasprintf("%s%s%s", clean != NULL ? clean : folder, *name ? "/" : "", name);

    free(program);
    free(folder);
    free(clean);
    return path;
}

char *install_program_path(const char *name)
{
    return beside_program(".", name);
}

char *install_private_path(const char *name)
{
    return beside_program(BIN_TO_PRIVATE, name);
}

char *install_include_path(const char *name)
{
    return beside_program(BIN_TO_INCLUDE, name);
}
