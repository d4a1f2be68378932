#include "tools/tracerun/preload.h"

#include "common/base/alloc.h"
#include "common/base/install.h"
#include "tools/tracerun/collectors.h"

#include <stdlib.h>
#include <string.h>

#define RECORDER "libtrace.so"

static void add_entry(const char *variable, const char *entry, bool is_first)
{
    const char *old = getenv(variable);
    char *list = old == NULL || *old == '\0' ? xstrdup(entry)
                 : is_first                  ? xasprintf("%s:%s", entry, old)
                                             : xasprintf("%s:%s", old, entry);

    setenv(variable, list, 1);
    free(list);
}

/* The heap's adapter must come before a preloaded allocator, to which it passes each call on. */
static bool goes_first(const char *library, const char *preloaded)
{
    return strcmp(library, collector_table[TPROF_COLLECT_MEMORY].library) == 0 &&
           preloaded != NULL && strstr(preloaded, "san.so") == NULL &&
           strstr(preloaded, "libclang_rt.") == NULL;
}

/* Our other libraries come after the user's own, since a sanitizer's runtime must be the first.
 * LD_PRELOAD cannot hold a path with a blank, so such a folder goes into LD_LIBRARY_PATH. */
static void preload(const char *library)
{
    char *folder = install_private_path(""), *path = install_private_path(library);
    bool has_blank = strchr(path, ' ') != NULL;
    const char *entry = has_blank ? library : path, *preloaded = getenv("LD_PRELOAD");

    if (has_blank && strcmp(library, RECORDER) == 0)
        add_entry("LD_LIBRARY_PATH", folder, false);
    if (library_is_installed(library) && (preloaded == NULL || strstr(preloaded, entry) == NULL))
        add_entry("LD_PRELOAD", entry, goes_first(library, preloaded));
    free(folder);
    free(path);
}

/* As a layer, the adapter also sees a program that opens the OpenCL library with dlopen. */
static void add_opencl_layer(void)
{
    char *path = install_private_path(collector_table[TPROF_COLLECT_GPU].library);
    const char *layers = getenv("OPENCL_LAYERS");

    if (layers == NULL || strstr(layers, path) == NULL)
        add_entry("OPENCL_LAYERS", path, false);
    free(path);
}

void preload_libraries(const struct tprof_settings *settings)
{
    for (int i = 0; i < TPROF_COLLECTORS; i++) {
        /* The other adapters learn from MPI's which files and threads are the library's own. */
        bool is_wanted = settings->collect >> i & 1 || i == TPROF_COLLECT_MPI;

        if (i == TPROF_COLLECT_SAMPLES ? !settings->samples_are_refused
                                       : is_wanted && collector_table[i].needs_preload)
            preload(collector_table[i].library);
        if (is_wanted && i == TPROF_COLLECT_GPU)
            add_opencl_layer();
    }
    preload(RECORDER);
}
