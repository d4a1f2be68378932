#include "mpi/abi.h"

#include <dlfcn.h>
#include <stddef.h>

#ifdef HAS_OPEN_MPI_ABI
struct predefined predefined;

/* If the program has a copy of the object, the library uses that copy too. */
static void *find_object(void *library, const char *name)
{
    return dlsym(RTLD_DEFAULT, name) ?: dlsym(library, name);
}

bool abi_start(void *library)
{
#define HANDLE(name)                                                                               \
    if ((predefined.name = find_object(library, #name)) == NULL)                                   \
        return false;
    EACH_PREDEFINED(HANDLE)
#undef HANDLE
    return true;
}
#else
bool abi_start(void *library)
{
    (void)library;
    return true;
}
#endif
