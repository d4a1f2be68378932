/* Makes libomp behave as libgomp would have. libgomp is still loaded and has read the program's
 * environment, so its answers become the variables that libomp sees while it starts. */
#include "omp/swap/entries.h"
#include "omp/swap/last_thread.h"
#include "omp/swap/libgomp.h"
#include "omp/swap/roots.h"
#include "omp/swap/waiting.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* libgomp's own estimate of how fast it spins, and its default number of spins. */
#define SPINS_PER_MILLISECOND 100000
#define DEFAULT_SPINS 300000
#define MAX_SETTINGS 24

static char *settings[MAX_SETTINGS];
static size_t setting_count, settings_before_binding;
static cpu_set_t child_affinity;
static bool is_schedule_guided;
static char **program_environment, **libomp_environment;

static int ask_libgomp(const char *name)
{
    int (*function)(void) = from_libgomp(name);

    return function != NULL ? function() : 0;
}

__attribute__((format(printf, 1, 2))) static void set(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    if (setting_count < MAX_SETTINGS && vasprintf(&settings[setting_count], format, arguments) > 0)
        setting_count++;
    va_end(arguments);
}

static const char *variable(const char *name)
{
    const char *value = getenv(name);

    return value != NULL ? value : "";
}

static void set_sizes(void)
{
    pthread_attr_t defaults;
    size_t stack;

    if (strchr(variable("OMP_NUM_THREADS"), ',') == NULL)
        set("OMP_NUM_THREADS=%d", ask_libgomp("omp_get_max_threads"));
    set("OMP_MAX_ACTIVE_LEVELS=%d", ask_libgomp("omp_get_max_active_levels"));
    set("OMP_DYNAMIC=%s", ask_libgomp("omp_get_dynamic") ? "true" : "false");
    set("OMP_CANCELLATION=false");
    if (*variable("OMP_STACKSIZE") == '\0' && *variable("GOMP_STACKSIZE") == '\0' &&
        pthread_getattr_default_np(&defaults) == 0) {
        pthread_attr_getstacksize(&defaults, &stack);
        pthread_attr_destroy(&defaults);
        set("OMP_STACKSIZE=%zuB", stack);
    }
}

static void set_schedule(void)
{
    static const char *const kinds[] = {"dynamic", "static", "dynamic", "guided", "auto"};
    void (*get_schedule)(unsigned *kind, int *chunk) = from_libgomp("omp_get_schedule");
    unsigned kind = 0;
    int chunk = 0;

    get_schedule(&kind, &chunk);
    kind = (kind & INT_MAX) % (sizeof kinds / sizeof *kinds);
    is_schedule_guided = strcmp(kinds[kind], "guided") == 0;
    if (chunk > 0)
        set("OMP_SCHEDULE=%s,%d", kinds[kind], chunk);
    else
        set("OMP_SCHEDULE=%s", kinds[kind]);
}

/* Sets how long an idle thread spins before it sleeps. libomp would spin for 200 ms. */
static void set_spinning(void)
{
    static const char scales[] = "kKmMgGtT";
    const char *given = variable("GOMP_SPINCOUNT"), *policy = variable("OMP_WAIT_POLICY");
    char *unit;
    double spins = strtod(given, &unit); /* also reads "infinite" */
    const char *scale = *unit != '\0' ? strchr(scales, *unit) : NULL;

    for (long thousands = scale != NULL ? (scale - scales) / 2 + 1 : 0; thousands > 0; thousands--)
        spins *= 1000;
    if (unit == given)
        spins = strcasestr(policy, "active")    ? 3e10
                : strcasestr(policy, "passive") ? 0
                                                : DEFAULT_SPINS;
    tprof_waiting_configure(spins < (double)INT64_MAX ? (uint64_t)spins : INT64_MAX,
                            ask_libgomp("omp_get_num_procs"));
    if (ask_libgomp("omp_get_max_threads") > ask_libgomp("omp_get_num_procs"))
        spins = 0;
    if (spins / SPINS_PER_MILLISECOND >= INT_MAX)
        set("KMP_BLOCKTIME=infinite");
    else
        set("KMP_BLOCKTIME=%.0f", spins / SPINS_PER_MILLISECOND);
}

/* Lists a place as OMP_PLACES does, and adds its processors to `all`. */
static void write_place(FILE *list, int place, cpu_set_t *all)
{
    int (*get_size)(int place) = from_libgomp("omp_get_place_num_procs");
    void (*get_processors)(int place, int *ids) = from_libgomp("omp_get_place_proc_ids");
    int size = get_size(place);
    int processors[size + 1];

    get_processors(place, processors);
    fputs(place > 0 ? ",{" : "{", list);
    for (int i = 0; i < size; i++) {
        fprintf(list, i > 0 ? ",%d" : "%d", processors[i]);
        CPU_SET(processors[i], all);
    }
    fputc('}', list);
}

static void set_binding(void)
{
    static const char *const policies[] = {"false", "close", "master", "close", "spread"};
    int places = ask_libgomp("omp_get_num_places");
    cpu_set_t all;
    char *text;
    size_t size;
    FILE *list = places > 0 ? open_memstream(&text, &size) : NULL;

    /* Even when it binds nothing, libomp would undo the bindings that the program makes. */
    if (list == NULL) {
        set("KMP_AFFINITY=disabled");
        return;
    }
    CPU_ZERO(&all);
    for (int place = 0; place < places; place++)
        write_place(list, place, &all);
    fclose(list);
    set("OMP_PLACES=%s", text);
    free(text);
    set("OMP_PROC_BIND=%s",
        strchr(variable("OMP_PROC_BIND"), ',') != NULL
            ? variable("OMP_PROC_BIND")
            : policies[ask_libgomp("omp_get_proc_bind") % (sizeof policies / sizeof *policies)]);
    /* libgomp has bound this thread to the first place, and libomp would use no other. */
    sched_setaffinity(0, sizeof all, &all);
}

static bool is_hidden_from_libomp(const char *entry)
{
    static const char *const starts[] = {
        "KMP_",           "OMP_DISPLAY_ENV=", "OMP_NESTED=",       "OMP_PLACES=",
        "OMP_PROC_BIND=", "OMP_WAIT_POLICY=", "GOMP_CPU_AFFINITY="};

    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
        if (strncmp(entry, starts[i], strlen(starts[i])) == 0)
            return true;
    for (size_t i = 0; i < setting_count; i++)
        if (strncmp(entry, settings[i], strcspn(settings[i], "=") + 1) == 0)
            return true;
    return false;
}

static void install_environment(void)
{
    size_t count = 0;

    program_environment = environ;
    while (environ != NULL && environ[count] != NULL)
        count++;
    libomp_environment = calloc(setting_count + count + 1, sizeof(char *));
    if (libomp_environment == NULL)
        return;
    memcpy(libomp_environment, settings, setting_count * sizeof(char *));
    for (size_t i = 0, used = setting_count; i < count; i++)
        if (!is_hidden_from_libomp(environ[i]))
            libomp_environment[used++] = environ[i];
    environ = libomp_environment;
}

static void restore_environment(void)
{
    char name[64];

    /* The list is not freed: another thread may be in getenv. */
    environ = program_environment;
    /* libomp marks each process with a file, which would outlive a kill or an exec. */
    snprintf(name, sizeof name, "/__KMP_REGISTERED_LIB_%d_%d", (int)getpid(), (int)getuid());
    shm_unlink(name);
}

void kmp_set_defaults(const char *settings);

/* In a forked child, libomp restarts from a fork handler that runs between before_restart and
 * after_restart. Left alone, it would widen the child's affinity, and it crashes if it reads a list
 * of places twice. libomp 23 also aborts if the schedule is guided before it reads it anew. */
static void before_restart(void)
{
    if (is_schedule_guided)
        kmp_set_defaults("OMP_SCHEDULE=static");
    CPU_ZERO(&child_affinity);
    sched_getaffinity(0, sizeof child_affinity, &child_affinity);
    setting_count = settings_before_binding;
    set("KMP_AFFINITY=disabled");
    install_environment();
    roots_prepare();
}

static void after_restart(void)
{
    roots_confirm();
    last_thread_prepare();
    restore_environment();
    sched_setaffinity(0, sizeof child_affinity, &child_affinity);
}

void tprof_gomp_settings_begin(void)
{
    set("KMP_WARNINGS=false");
    /* libomp then finds a thread's root through a POSIX key, which regions.c can change. */
    set("KMP_GTID_MODE=2");
    set_sizes();
    set_schedule();
    set_spinning();
    settings_before_binding = setting_count;
    set_binding();
    install_environment();
    pthread_atfork(NULL, NULL, before_restart);
    roots_prepare();
}

void tprof_gomp_settings_end(void)
{
    roots_confirm();
    last_thread_prepare();
    restore_environment();
    pthread_atfork(NULL, NULL, after_restart);
}

int omp_get_max_threads(void);

/* libgomp works until the process is gone. libomp's destructor would take the runtime away from the
 * destructors of other libraries and from threads that still run, so the loader is told that libomp
 * has no destructor. */
static void cancel_shutdown(void)
{
    uintptr_t page = sysconf(_SC_PAGESIZE);
    struct link_map *libomp;
    Dl_info unused;

    if (!dladdr1(dlsym(RTLD_NEXT, "GOMP_parallel"), &unused, (void **)&libomp, RTLD_DL_LINKMAP))
        return;
    for (ElfW(Dyn) *entry = libomp->l_ld; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_FINI_ARRAYSZ &&
            mprotect((void *)((uintptr_t)entry & -page), page, PROT_READ | PROT_WRITE) == 0)
            entry->d_un.d_val = 0;
}

__attribute__((constructor)) static void start_libomp(void)
{
    int saved_errno = errno;

    /* libgomp reads its settings before main, and libomp only when it is first called. */
    omp_get_max_threads();
    cancel_shutdown();
    errno = saved_errno;
}
