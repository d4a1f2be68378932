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

#define COUNTER_PROBE "tprof-counters"
#define NOT_BUILT "this tprof was built without it; configure names the package that adds it"

bool library_is_installed(const char *library)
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

    return library != NULL && !library_is_installed(library) ? NOT_BUILT : NULL;
}

/* Only --list checks this. A run on a machine without a device works, and records no device. */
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
        printf("  %-10s when samples are asked for, a CPU-time timer serves in place of perf "
               "events: %s\n",
               "", perf_obstacle(fd));
}

/* Has tprof-counters check `list`, or print all counters if that is NULL. Returns false if it has
 * refused the list. */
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
               i < TPROF_FIRST_OPTIONAL_COLLECTOR || i == TPROF_COLLECT_SAMPLES ? " (default)"
                                                                                : "");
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
