#include "tools/tracecc/link_flags.h"

#include "common/base/install.h"
#include "common/base/text.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Each library is linked through a stand-in of the same name, which is empty but for tprof's own
 * functions. That loads it ahead of the libraries that it wraps, yet the linker resolves every
 * other symbol as it would without tprof: a link that lacks MPI still fails, --as-needed keeps
 * libmpi, and a compiler with an older C library of its own never sees what tprof needs. */
static const char *const libraries[] = {"libtrace-mpi.so", "libtrace-omp.so", "libtrace-io.so",
                                        "libtrace.so"};

/* Unlike -Wl, -Xlinker does not split a word at commas. Unlike a bare file name, the word is not
 * taken for a source after -x. */
static void add_for_linker(struct words *command, const char *word)
{
    words_add(command, "-Xlinker");
    words_add(command, word);
}

static bool is_installed(const char *name)
{
    char *path = install_private_path(name);
    bool found = access(path, R_OK) == 0;

    free(path);
    return found;
}

static void add_if_installed(struct words *command, const char *name)
{
    if (is_installed(name))
        add_for_linker(command, install_private_path(name));
}

void link_add_leading_flags(struct words *command, const struct arguments *arguments)
{
    if (arguments->is_static || !is_installed("libtrace.so"))
        return;
    char *stand_ins = install_private_path("link");

    words_add(command, "-Wl,--push-state,--no-as-needed");
    for (size_t i = 0; i < COUNT_OF(libraries); i++)
        if (is_installed(libraries[i]))
            add_for_linker(command, xasprintf("%s/%s", stand_ins, libraries[i]));
    words_add(command, "-Wl,--pop-state,--wrap=__cxa_begin_catch,-rpath");
    add_for_linker(command, install_private_path(""));
    /* A static C++ runtime needs the wrapper too, but is linked after the archive that holds it. */
    if (arguments->static_cxx_runtime)
        words_add(command, "-Wl,-u,__wrap___cxa_begin_catch");
    free(stand_ins);
}

void link_add_trailing_flags(struct words *command)
{
    add_if_installed(command, "link/libtrace-cxx.a");
    add_if_installed(command, "link/libtrace-fortran.a");
}

/* Whether the linker names a shared library before `complaint`, on the same line. */
static bool is_about_shared_library(const char *messages, const char *complaint)
{
    const char *newline = memrchr(messages, '\n', (size_t)(complaint - messages));
    const char *line = newline != NULL ? newline + 1 : messages;

    for (const char *at = strstr(line, ".so"); at != NULL && at < complaint;
         at = strstr(at + 1, ".so"))
        if (at[3 + strspn(at + 3, ".0123456789")] == ':')
            return true;
    return false;
}

/* Whether the link only lacks a well-known library, as -lm or, before glibc 2.34, -ldl. */
static bool is_of_known_library(const char *name)
{
    static const char *const prefixes[] = {"MPI_", "mpi_", "omp_", "GOMP_"};
    static const char *const files[] = {LIBM_SO, LIBPTHREAD_SO, LIBDL_SO, LIBRT_SO};
    bool is_known = false;

    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        is_known |= starts_with(name, prefixes[i]);
    for (size_t i = 0; i < COUNT_OF(files) && !is_known; i++) {
        void *library = dlopen(files[i], RTLD_LAZY);

        is_known = library != NULL && dlsym(library, name) != NULL;
    }
    return is_known;
}

/* Returns the first undefined name that the hooks of this link's own code may need, or NULL. */
static char *undefined_in_objects(const char *messages)
{
    /* The wording of GNU ld, gold and lld. */
    static const char *const complaints[] = {"undefined reference to `", "undefined reference to '",
                                             "undefined symbol: "};

    for (size_t i = 0; i < COUNT_OF(complaints); i++) {
        for (const char *at = strstr(messages, complaints[i]); at != NULL;
             at = strstr(at + 1, complaints[i])) {
            const char *start = at + strlen(complaints[i]);
            char *name = xasprintf("%.*s", (int)strcspn(start, "'\n"), start);

            if (strchr(name, '@') == NULL && !is_about_shared_library(messages, at) &&
                !is_of_known_library(name))
                return name;
            free(name);
        }
    }
    return NULL;
}

void link_explain_failure(const char *messages)
{
    char *name = undefined_in_objects(messages);

    if (name != NULL)
        fprintf(stderr,
                "tprof: if %s is an inline function, its hooks need an external definition: give "
                "it one, make it static, or use --tprof-functions=auto with the GCC plugin or "
                "Clang\n",
                name);
    free(name);
}
