/* The wrapper of dladdr. A program may ask which library an MPI function is in, for example to load
 * that library into the global scope. It must get the same answer for the function's forwarder. */
#include "mpi/stub/forward.h"

#include <dlfcn.h>

static __typeof__(dladdr) *real_dladdr(void)
{
    static __typeof__(dladdr) *function;

    if (LOAD(function) == NULL)
        STORE(function, (__typeof__(function))dlsym(RTLD_NEXT, "dladdr"));
    return LOAD(function);
}

static const struct forwarder *forwarder_at(const void *address)
{
    for (struct library *const *library = libraries; *library != NULL; library++)
        for (size_t i = 0; LOAD((*library)->is_redirected) && i < (*library)->count; i++)
            if ((*library)->forwarders[i].code == address)
                return &(*library)->forwarders[i];
    return NULL;
}

TPROF_EXPORT int dladdr(const void *address, Dl_info *info)
{
    const struct forwarder *forwarder = forwarder_at(address);
    int is_found = real_dladdr()(forwarder != NULL ? forwarder->original : address, info);

    if (is_found && forwarder != NULL) {
        info->dli_sname = forwarder->name;
        info->dli_saddr = forwarder->code;
    }
    return is_found;
}
