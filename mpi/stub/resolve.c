/* Finds the wrappers that the forwarders call, in the adapter for their MPI library. */
#include "common/base/compiler.h"
#include "common/base/sys.h"
#include "mpi/stub/forward.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#define SMALLEST_PAGE 4096

TPROF_THREAD_LOCAL struct mpi_caller tprof_mpi_caller;

/* If it fails, it returns NULL and stores the reason in `*why`. Threads that do this at the same
 * time store the same values. */
static void *open_adapter(struct library *mpi, const char **why)
{
    char name[NAME_MAX], *path = malloc(PATH_MAX);
    __typeof__(tprof_mpi_adapter_start) *start = NULL;
    void *adapter = NULL, *library = NULL;

    snprintf(name, sizeof name, "libtrace-for-%s.so", mpi->abi);
    if (path != NULL && tprof_private_path(path, PATH_MAX, name))
        adapter = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    free(path);
    if (adapter != NULL)
        start = (__typeof__(start))dlsym(adapter, "tprof_mpi_adapter_start");
    /* This handle is never closed, since the adapter keeps addresses in the library. */
    if (start != NULL)
        library = dlopen(mpi->path, RTLD_LAZY | RTLD_NOLOAD);
    if (library == NULL || !start(mpi->forwarders, library)) {
        *why = dlerror() ?: "its adapter cannot be found";
        return NULL;
    }
    if (mpi->beyond_spare > 0 && tprof_collects(TPROF_COLLECT_MPI))
        tprof_note("the MPI library has %zu more functions than tprof can follow, whose calls are "
                   "not recorded: configure tprof with that library's mpicc",
                   mpi->beyond_spare);
    STORE(mpi->adapter, adapter);
    return adapter;
}

static void *find_adapter(struct library *library, const char **why)
{
    struct library *mpi = library->kind == LIBRARY_MPI ? library : redirected_mpi();

    if (mpi == NULL && library->kind == LIBRARY_UNKNOWN)
        *why = "tprof was not built for it: configure tprof with --with-mpi=MPICC";
    /* Beside a known MPI, an unknown one is another tool, whose calls of MPI are recorded. */
    if (mpi == NULL || library->kind == LIBRARY_UNKNOWN)
        return NULL;
    return LOAD(mpi->adapter) ?: open_adapter(mpi, why);
}

/* All are looked up at once, because dlsym would do harm later. It waits for the loader's lock, and
 * it frees the message of dlerror that the program may be about to print. */
static void set_targets(struct library *library, void *adapter)
{
    for (size_t i = 0; i < library->count; i++) {
        struct forwarder *forwarder = &library->forwarders[i];
        bool is_needed = adapter != NULL && forwarder->original != NULL;
        void *wrapper = is_needed ? dlsym(adapter, forwarder->wrapper) : NULL;

        STORE(forwarder->target, wrapper ?: forwarder->original);
    }
}

void *stub_resolve(struct library *library, struct forwarder *forwarder)
{
    int saved_errno = errno;
    bool is_held = tprof_hold();
    const char *why = NULL;
    Dl_info module;

    set_targets(library, find_adapter(library, &why));
    if (is_held)
        tprof_release();
    if (why != NULL && tprof_collects(TPROF_COLLECT_MPI) && dladdr(forwarder->original, &module)) {
        tprof_keep_process();
        tprof_property(PROPERTY_MPI_UNSEEN, "tprof has no working adapter for %s",
                       module.dli_fname);
        tprof_warn("MPI calls are not recorded with %s: %s", module.dli_fname, why);
    }
    dlerror(); /* the program must not find our failed look-ups there */
    errno = saved_errno;
    return LOAD(forwarder->target);
}

word stub_forward_other(const word *in_registers, struct library *library,
                        struct forwarder *forwarder)
{
    const word *on_stack = (const word *)tprof_mpi_caller.frame.stack_pointer;
    word words[OTHER_WORDS] = {0};

    for (size_t i = 0; i < REGISTER_WORDS; i++)
        words[i] = in_registers[i];
    /* A function with few parameters may be called near the top of a stack, below a guard page. */
    for (size_t i = REGISTER_WORDS; i < OTHER_WORDS; i++, on_stack++) {
        if ((uintptr_t)on_stack % SMALLEST_PAGE == 0 && !sys_is_readable((uintptr_t)on_stack))
            break;
        words[i] = *on_stack;
    }

    word (*target)(OTHER_PARAMETERS, struct forwarder *) =
        LOAD(forwarder->target) ?: stub_resolve(library, forwarder);

    return target(words[0], words[1], words[2], words[3], words[4], words[5], words[6], words[7],
                  words[8], words[9], words[10], words[11], words[12], words[13], forwarder);
}
