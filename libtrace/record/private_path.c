/* Finding the files that are installed beside libtrace.so. */
#include "libtrace/record/recorder.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

bool tprof_private_path(char *path, size_t size, const char *name)
{
    Dl_info library;

    if (dladdr(&recorder, &library) == 0 || library.dli_fname == NULL)
        return false;

    int folder = (int)(basename(library.dli_fname) - library.dli_fname);

    return (size_t)snprintf(path, size, "%.*s%s", folder, library.dli_fname, name) < size;
}
