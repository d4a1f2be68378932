#include "tools/tracerun/collectors.h"

#include "base/alloc.h"
#include "base/install.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define RECORDER "libtrace.so"
#define NOT_BUILT "this tprof was built without it; configure names the package that adds it"

static bool is_installed(const char *library)
{
    char *path = install_private_path(library);
    bool exists = access(path, R_OK) == 0;

    free(path);
    return exists;
}

/* Why the collector cannot work here, or NULL. */
static const char *obstacle_to(enum tprof_collector collector)
{
    const char *library = collector_table[collector].library;

    return library != NULL && !is_installed(library) ? NOT_BUILT : NULL;
}

void collectors_print(void)
{
    puts("Collectors, for --collect:");
    for (int i = 0; i < TPROF_COLLECTORS; i++) {
        const char *obstacle = obstacle_to(i);

        printf("  %-10s %s%s\n", collector_table[i].name, collector_table[i].help,
               i < TPROF_FIRST_OPTIONAL_COLLECTOR ? " (default)" : "");
        if (obstacle != NULL)
            printf("  %-10s not available: %s\n", "", obstacle);
    }
}

bool collectors_check(const struct tprof_settings *settings)
{
    for (int i = TPROF_FIRST_OPTIONAL_COLLECTOR; i < TPROF_COLLECTORS; i++) {
        const char *obstacle = settings->collect >> i & 1 ? obstacle_to(i) : NULL;

        if (obstacle != NULL) {
            fprintf(stderr, "tprof: cannot collect %s: %s\n", collector_table[i].name, obstacle);
            return false;
        }
    }
    return true;
}

static void add_entry(const char *variable, const char *entry)
{
    const char *old = getenv(variable);
    char *list = old == NULL || *old == '\0' ? xstrdup(entry) : xasprintf("%s:%s", old, entry);

    setenv(variable, list, 1);
    free(list);
}

/* Ours come after the user's own, since a sanitizer's runtime must be the first. LD_PRELOAD cannot
 * hold a path with a blank, but the search path can. */
static void preload(const char *library)
{
    char *folder = install_private_path(""), *path = install_private_path(library);
    bool has_blank = strchr(path, ' ') != NULL;
    const char *entry = has_blank ? library : path, *preloaded = getenv("LD_PRELOAD");

    if (has_blank && strcmp(library, RECORDER) == 0)
        add_entry("LD_LIBRARY_PATH", folder);
    if (is_installed(library) && (preloaded == NULL || strstr(preloaded, entry) == NULL))
        add_entry("LD_PRELOAD", entry);
    free(folder);
    free(path);
}

void collectors_preload(const struct tprof_settings *settings)
{
    for (int i = 0; i < TPROF_COLLECTORS; i++) {
        /* The other adapters learn from MPI's which files and threads are the library's own. */
        bool is_wanted = settings->collect >> i & 1 || i == TPROF_COLLECT_MPI;

        if (is_wanted && collector_table[i].needs_preload)
            preload(collector_table[i].library);
    }
    preload(RECORDER);
}
