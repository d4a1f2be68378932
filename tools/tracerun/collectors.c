#include "tools/tracerun/collectors.h"

#include "common/base/alloc.h"
#include "common/base/install.h"
#include "common/base/perf.h"

#include <dlfcn.h>
#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define RECORDER "libtrace.so"
#define COUNTER_PROBE "tprof-counters"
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

/* Only --list asks: a run on a machine without a device merely records none. */
static const char *obstacle_to_opencl(void)
{
    void *opencl = dlopen("libOpenCL.so.1", RTLD_LAZY);
    int (*get_platforms)(unsigned, void *, unsigned *) =
        opencl != NULL ? dlsym(opencl, "clGetPlatformIDs") : NULL;
    unsigned count = 0;

    if (get_platforms == NULL)
        return "no OpenCL library (libOpenCL.so.1) is installed";
    if (get_platforms(0, NULL, &count) != 0 || count == 0)
        return "OpenCL has no platform on this machine; install your device's driver, or "
               "pocl-opencl-icd for the CPU";
    return NULL;
}

static void print_sampling_clock(void)
{
    struct perf_event_attr clock = perf_user_event(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK);
    int fd = perf_open(&clock, 0, -1);

    if (fd >= 0)
        close(fd);
    else
        printf("  %-10s a CPU-time timer serves in place of perf events: %s\n", "",
               perf_obstacle(fd));
}

/* Has it check `list`, or print all counters for NULL. False if it has refused the list. */
static bool run_counter_probe(const char *list)
{
    char *path = install_private_path(COUNTER_PROBE);
    int status = 0;
    pid_t child;

    fflush(stdout);

    int error =
        posix_spawn(&child, path, NULL, NULL, (char *[]){path, (char *)list, NULL}, environ);

    if (error != 0)
        fprintf(stderr, "tprof: cannot run %s: %s\n", path, strerror(error));
    while (error == 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (WIFSIGNALED(status) && WTERMSIG(status) != SIGPIPE)
        fprintf(stderr, "tprof: trying the counters failed: %s\n", strsignal(WTERMSIG(status)));
    free(path);
    return error == 0 && status == 0;
}

void collectors_print(void)
{
    puts("Collectors, for --collect:");
    for (int i = 0; i < TPROF_COLLECTORS; i++) {
        const char *obstacle = obstacle_to(i);

        if (obstacle == NULL && i == TPROF_COLLECT_GPU)
            obstacle = obstacle_to_opencl();
        printf("  %-10s %s%s\n", collector_table[i].name, collector_table[i].help,
               i < TPROF_FIRST_OPTIONAL_COLLECTOR ? " (default)" : "");
        if (obstacle != NULL)
            printf("  %-10s not available: %s\n", "", obstacle);
        else if (i == TPROF_COLLECT_SAMPLES)
            print_sampling_clock();
    }
    putchar('\n');
    run_counter_probe(NULL);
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
    return settings->counters == NULL || run_counter_probe(settings->counters);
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

/* That is how a program that opens the OpenCL library itself is seen. */
static void add_opencl_layer(void)
{
    char *path = install_private_path(collector_table[TPROF_COLLECT_GPU].library);
    const char *layers = getenv("OPENCL_LAYERS");

    if (layers == NULL || strstr(layers, path) == NULL)
        add_entry("OPENCL_LAYERS", path);
    free(path);
}

void collectors_preload(const struct tprof_settings *settings)
{
    for (int i = 0; i < TPROF_COLLECTORS; i++) {
        /* The other adapters learn from MPI's which files and threads are the library's own. */
        bool is_wanted = settings->collect >> i & 1 || i == TPROF_COLLECT_MPI;

        /* The sampler works without, but only so can it keep its signal from the program. */
        if (is_wanted && (collector_table[i].needs_preload || i == TPROF_COLLECT_SAMPLES))
            preload(collector_table[i].library);
        if (is_wanted && i == TPROF_COLLECT_GPU)
            add_opencl_layer();
    }
    preload(RECORDER);
}
