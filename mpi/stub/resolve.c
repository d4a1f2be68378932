/* Finds the MPI that the process has loaded, and the adapter that was built for it. */
#include "common/base/module_path.h"
#include "mpi/stub/forward.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

TPROF_THREAD_LOCAL struct caller tprof_mpi_caller;

/* The libraries that have an adapter. */
static const char *const sonames[] = {MPI_SONAMES NULL};

/* Searches each loaded module, since an interpreter loads MPI outside the global scope. The module
 * that has `name` is kept open. */
static void *find_in_modules(const char *name)
{
    static void *_Atomic last;
    void *found = last != NULL ? dlsym(last, name) : NULL;
    char path[PATH_MAX];

    for (size_t index = 1; found == NULL && module_path_at(index, path); index++) {
        void *module = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);

        if (module == NULL)
            continue;
        found = dlsym(module, name);
        if (found != NULL)
            last = module;
        else
            dlclose(module);
    }
    return found;
}

/* What the program would call without the stub, or NULL. */
static void *find(const char *name)
{
    void *found = dlsym(RTLD_NEXT, name);

    return found != NULL ? found : find_in_modules(name);
}

static Dl_info module_of(const void *address)
{
    Dl_info module = {0};

    dladdr(address, &module);
    return module;
}

static const char *soname_of(const void *init)
{
    for (const char *const *soname = sonames; *soname != NULL; soname++) {
        void *library = dlopen(*soname, RTLD_LAZY | RTLD_NOLOAD);

        if (library == NULL)
            continue;
        bool is_it = dlsym(library, "PMPI_Init") == init;
        dlclose(library);
        if (is_it)
            return *soname;
    }
    return NULL;
}

/* Opens the adapter for the library that has the function `init`. If that fails, it returns NULL
 * and stores the reason in `*why`. */
static void *open_adapter(const void *init, const char **why)
{
    static void *_Atomic adapter;
    const char *soname = adapter == NULL ? soname_of(init) : NULL;
    char name[NAME_MAX], path[PATH_MAX];

    *why = "tprof was not built for it: configure tprof with --with-mpi=MPICC";
    if (soname == NULL)
        return adapter;
    snprintf(name, sizeof name, "libtrace-for-%s", soname);
    if (!tprof_private_path(path, sizeof path, name))
        return NULL;

    void *opened = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (opened == NULL)
        *why = dlerror();
    else
        adapter = opened;
    return opened;
}

/* `function` is what `name` would mean without tprof. Returns its wrapper if it has one, and else
 * `function`. Another tool that defines an MPI_ name keeps its place, and its call of the PMPI_
 * name is recorded. */
static void *wrapper_for(const char *name, void *function, const char **why, Dl_info *library)
{
    const void *init = find("PMPI_Init");

    *library = module_of(init != NULL ? init : find("MPI_Init"));
    if (module_of(function).dli_fbase != library->dli_fbase)
        return function;

    const char *problem = NULL;
    void *adapter = open_adapter(init, &problem);
    if (adapter == NULL) {
        *why = problem;
        return function;
    }
    void *wrapper = dlsym(adapter, name + (name[0] == 'P'));
    return wrapper != NULL ? wrapper : function;
}

/* These two answer calls in a process that has no MPI. Only code with a weak reference to an MPI
 * function makes such calls. */
static word answer_no(int *flag)
{
    *flag = 0;
    return 0;
}

static word answer_error(void)
{
    return 15; /* any class but MPI_SUCCESS will do */
}

static void *answer_without_mpi(const char *name)
{
    if (strstr(name, "MPI_Initialized") != NULL || strstr(name, "MPI_Finalized") != NULL)
        return (void *)answer_no;
    tprof_warn("the program called %s, which none of its libraries has; the call failed", name);
    return (void *)answer_error;
}

void *stub_resolve(void **slot, const char *name)
{
    int saved_errno = errno;
    bool is_held = tprof_hold();
    const char *why = NULL;
    Dl_info library;
    void *target = find(name);

    if (target != NULL) {
        target = wrapper_for(name, target, &why, &library);
        __atomic_store_n(slot, target, __ATOMIC_RELEASE);
    }
    if (is_held)
        tprof_release();
    if (why != NULL && tprof_collects(TPROF_COLLECT_MPI)) {
        tprof_keep_process();
        tprof_warn("MPI calls are not recorded with %s: %s", library.dli_fname, why);
    }
    if (target == NULL)
        target = answer_without_mpi(name);
    dlerror(); /* the program must not find our failed look-ups there */
    errno = saved_errno;
    return target;
}
