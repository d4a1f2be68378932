#include "omp/swap/swap.h"
#include "common/base/sys.h"
#include "common/base/text.h"
#include "common/settings/settings.h"
#include "config.h"
#include "libtrace/adapter.h"
#include "omp/objects.h"
#include "omp/swap/compatibility.h"

#include <errno.h>
#include <fcntl.h>
#include <gnu/lib-names.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define PRELOAD "LD_PRELOAD="
#define ENTRIES_LIBRARY "libtrace-gomp.so"
#define PRELOAD_HINT ". If libomp can serve it, start it with LD_PRELOAD=libomp.so.5"

#ifdef HAVE_OMPT
#define LIBOMP LIBOMP_PATH
#else
#define LIBOMP ""
#endif

static struct compatibility compatibility;
static bool is_done, is_check_deferred;
static const char *obstacle =
    "it loaded its OpenMP code while running, as interpreters do" PRELOAD_HINT;
static long first_process;

/* In a forked child, the list of modules may be locked by a thread that no longer exists. */
static void check_again(void)
{
    if (SYS(getpid, 0) == first_process)
        compatibility_check(&compatibility, LIBOMP);
}

bool swap_was_wanted(void)
{
    if (is_check_deferred)
        check_again();
    return compatibility.forks_teams;
}

bool swap_is_done(void)
{
    return is_done;
}

bool swap_proved_unsafe(void)
{
    check_again();
    /* A file that has been deleted since proves nothing. */
    if (strstr(compatibility.obstacle, " uses ") == NULL)
        return false;
    obstacle = compatibility.obstacle;
    return true;
}

const char *swap_obstacle(void)
{
    return obstacle;
}

/* Whether the program is one of the interpreters that link libgomp themselves, but call dlopen only
 * from a library. */
static bool is_interpreter(const char *path)
{
    static const char *const names[] = {"R",    "Rscript", "octave", "python", "pypy",  "julia",
                                        "perl", "ruby",    "php",    "lua",    "tclsh", "scilab"};
    const char *name = file_name(path);
    size_t length = strcspn(name, "0123456789.-");

    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strlen(names[i]) == length && starts_with(name, names[i]))
            return true;
    return false;
}

/* Whether `path` is the running executable. It is not under a script's #! line, under valgrind, or
 * if the loader was called by name. */
static bool names_this_program(const char *path)
{
    struct stat named = {0}, running = {0};

    return SYS(newfstatat, AT_FDCWD, path, &named, 0) == 0 &&
           SYS(newfstatat, AT_FDCWD, "/proc/self/exe", &running, 0) == 0 &&
           named.st_dev == running.st_dev && named.st_ino == running.st_ino;
}

static bool variable_is(const char *name, const char *word)
{
    const char *value = getenv(name);

    return value != NULL && strcasestr(value, word) != NULL;
}

static bool variable_forbids_tools(void)
{
    const char *value = getenv("OMP_TOOL");

    return value != NULL && *value != '\0' && strcasecmp(value, "enabled") != 0;
}

/* The recorder reports bad settings itself, once it has started. */
static void ignore_complaint(const struct setting *setting, const char *value, const char *why)
{
    (void)setting, (void)value, (void)why;
}

/* Reads `settings`, and returns what the environment says against the swap, or NULL. */
static const char *environment_objection(char **environment, struct tprof_settings *settings)
{
    char **before = environ;
    const char *objection = NULL;

    /* `environ` is set only within this function, because any wrapper may start the recorder once
     * it is set. */
    environ = environment;
    settings_read(settings, ignore_complaint);
    if (!settings->omp_swap || !(settings->collect & 1U << TPROF_COLLECT_OPENMP))
        objection = "--omp-swap (TPROF_OMP_SWAP) is off";
    else if (variable_forbids_tools())
        objection = "OMP_TOOL forbids tools";
    else if (variable_is("OMP_DISPLAY_AFFINITY", "true"))
        objection = "OMP_DISPLAY_AFFINITY is set, and libomp would print another text";
    /* libomp can abort at a cancelled loop, and destroys no object of a cancelled task. */
    else if (variable_is("OMP_CANCELLATION", "true"))
        objection = "OMP_CANCELLATION is set, and libomp cancels differently";
    environ = before;
    return objection;
}

static const char *find_obstacle(const char *program, char **environment)
{
    static char text[200];
    struct tprof_settings settings;
    const char *objection = environment_objection(environment, &settings);

    if (objection != NULL)
        return objection;
    if (compatibility.obstacle[0] != '\0')
        return compatibility.obstacle;
    if (compatibility.conflicting_library != NULL) {
        snprintf(text, sizeof text, "%s is loaded too", compatibility.conflicting_library);
        return text;
    }
    /* libc's constructor sets `environ`. */
    if (environ != NULL)
        return "other code had run before tprof was started" PRELOAD_HINT;
    if (getauxval(AT_SECURE) || !names_this_program(program))
        return "it was not started by its own name, or has special rights";
    if ((compatibility.loads_plugins || is_interpreter(program)) && !settings.omp_swap_forced)
        return "it may load more libraries, which cannot be checked in advance; "
               "--omp-swap force (TPROF_OMP_SWAP=force) takes that risk";
    if (syscall(SYS_faccessat, AT_FDCWD, "/dev/shm", W_OK) != 0)
        return "libomp needs to write in /dev/shm";
    return NULL;
}

static char **find_preload(char **environment)
{
    while (*environment != NULL && !starts_with(*environment, PRELOAD))
        environment++;
    return environment;
}

/* Writes the text with which LD_PRELOAD starts after a swap. That variable has no way to quote a
 * path. So if this library's folder has a separator in its name, the folder is left out, and the
 * loader uses the search path through which it found this library. */
static void write_preload_start(char *text, size_t size)
{
    const char *own = object_at((const void *)write_preload_start).path;
    int folder = strpbrk(own, " :") != NULL ? 0 : (int)(file_name(own) - own);

    snprintf(text, size, PRELOAD "%.*s" ENTRIES_LIBRARY ":" LIBOMP, folder, own);
}

/* If this is the second start, undoes what `start_again` did to the environment. */
static bool restore_preload(char **environment, const char *start)
{
    char **entry = find_preload(environment);
    char *rest;

    if (*entry == NULL || !starts_with(*entry, start))
        return false;
    rest = *entry + strlen(start);
    if (*rest == ':') {
        memmove(*entry + strlen(PRELOAD), rest + 1, strlen(rest + 1) + 1);
        return true;
    }
    do
        entry[0] = entry[1];
    while (*entry++ != NULL);
    return true;
}

static size_t count_entries(char *const *list)
{
    size_t count = 0;

    while (list[count] != NULL)
        count++;
    return count;
}

/* Returns only if it fails. It makes the system call directly, to avoid the recorder's wrapper of
 * execve. */
static void start_again(const char *program, char **arguments, char **environment,
                        const char *start)
{
    size_t count = count_entries(environment), place = find_preload(environment) - environment;
    const char *old = place < count ? environment[place] + strlen(PRELOAD) : "";
    char preload[strlen(start) + strlen(old) + 2];
    char *changed[count + 2];

    snprintf(preload, sizeof preload, "%s%s%s", start, place < count ? ":" : "", old);
    memcpy(changed, environment, (count + 1) * sizeof(char *));
    changed[count + 1] = NULL;
    changed[place] = preload;
    syscall(SYS_execve, program, arguments, changed);
}

static void decide(char **arguments, char **environment)
{
    const char *program = (const char *)getauxval(AT_EXECFN);
    static char start[2 * PATH_MAX];

    write_preload_start(start, sizeof start);
    is_done = restore_preload(environment, start);
    if (is_done) {
        obstacle = "libomp could not serve a library that was loaded while it ran";
        return;
    }
    compatibility_check(&compatibility, LIBOMP);
    if (!compatibility.forks_teams) {
        if (compatibility.obstacle[0] != '\0')
            obstacle = compatibility.obstacle;
        return;
    }
    obstacle = find_obstacle(program, environment);
    if (obstacle == NULL) {
        start_again(program, arguments, environment, start);
        obstacle = "it could not be executed again";
    }
}

/* Whether the program has a preinit array. A sanitizer starts from there, which is even later than
 * this library's constructor. Until then its versions of the C library's functions may crash, so
 * this function calls none. */
static bool program_starts_early(void)
{
    for (const ElfW(Dyn) *entry = _r_debug.r_map != NULL ? _r_debug.r_map->l_ld : NULL;
         entry != NULL && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_PREINIT_ARRAY)
            return true;
    return false;
}

/* The library is linked with -z initfirst, so that this runs even before libc's constructor. */
__attribute__((constructor)) static void swap_if_safe(int count, char **arguments,
                                                      char **environment)
{
    int saved_errno = errno;

    (void)count;
    if (first_process != 0)
        return;
    first_process = SYS(getpid, 0);
    is_check_deferred = program_starts_early();
    if (is_check_deferred)
        obstacle = "it has a sanitizer, or other code that must run first";
    else if (environment != NULL)
        decide(arguments, environment);
    errno = saved_errno;
}

/* The loader lists objects as it loads them, so one that comes before libc is from no dlopen. */
static bool was_loaded_with_program(void)
{
    for (const struct link_map *map = _r_debug.r_map;
         map != NULL && strcmp(file_name(map->l_name), LIBC_SO) != 0; map = map->l_next)
        if (map->l_ld == _DYNAMIC)
            return true;
    return false;
}

/* Where the kernel has put the number of arguments, the arguments and the environment. */
extern void *__libc_stack_end;

/* The loader grants -z initfirst to only one library. Before glibc 2.34 that is libpthread, and
 * this library's constructor is then among the last. So the decision is made from here, when only
 * the C library has started. A loader that was called by name has no AT_BASE, and moves the
 * arguments. */
void tprof_before_constructors(void)
{
    if (first_process != 0 || program_starts_early() || getauxval(AT_BASE) == 0 ||
        !was_loaded_with_program())
        return;

    long count = *(const long *)__libc_stack_end;
    char **arguments = (char **)__libc_stack_end + 1, **before = environ;

    /* As before libc's constructor, no wrapper may start the recorder meanwhile. */
    environ = NULL;
    swap_if_safe((int)count, arguments, arguments + count + 1);
    environ = before;
}
