/* Finding the function that a wrapper stands in for. */
#ifndef TPROF_BASE_NEXT_FUNCTION_H
#define TPROF_BASE_NEXT_FUNCTION_H
#include <dlfcn.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* Before glibc 2.36, dlsym(RTLD_NEXT) returns the oldest version of a function, and not the one
 * that programs are linked with. These are the wrapped functions whose versions differ: the oldest
 * realpath, for example, refuses to allocate its result. scripts/platforms/glibc checks the list.
 */
static inline const char *current_version_of(const char *name)
{
    static const char *const versions[][2] = {

        {"lio_listio", "GLIBC_2.4"},
        {"lio_listio64", "GLIBC_2.4"},
        {"nftw", "GLIBC_2.3.3"},
        {"nftw64", "GLIBC_2.3.3"},
        {"posix_spawn", "GLIBC_2.15"},
        {"posix_spawnp", "GLIBC_2.15"},
        {"pthread_cond_timedwait", "GLIBC_2.3.2"},
        {"pthread_cond_wait", "GLIBC_2.3.2"},
        {"quick_exit", "GLIBC_2.24"},
        {"realpath", "GLIBC_2.3"},
    };

    for (size_t i = 0; i < sizeof versions / sizeof *versions; i++)
        if (strcmp(name, versions[i][0]) == 0)
            return versions[i][1];
    return NULL;
}

static inline bool in_same_object(const void *one, const void *other)
{
    Dl_info first, second;

    return dladdr(one, &first) != 0 && dladdr(other, &second) != 0 &&
           first.dli_fbase == second.dli_fbase;
}

/* Returns the definition of `name` that comes after the calling library's, or NULL. `version` is
 * NULL for the current one. It is ignored if the next library with that name lacks it, as a
 * sanitizer's does. The last call is of dlsym, so that dlerror knows of no missing version. */
static inline void *next_function(const char *name, const char *version)
{
    const char *wanted = version != NULL ? version : current_version_of(name);
    void *versioned = wanted != NULL ? dlvsym(RTLD_NEXT, name, wanted) : NULL;
    void *any = dlsym(RTLD_NEXT, name);

    return versioned != NULL && versioned != any && in_same_object(any, versioned) ? versioned
                                                                                   : any;
}

#endif
