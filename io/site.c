#include "io/site.h"

#include "common/base/find_object.h"
#include "libtrace/adapter.h"
#include "libtrace/unwind/own_code.h"

#include <gnu/lib-names.h>
#include <link.h>
#include <string.h>
#include <sys/auxv.h>

NEVER_INLINE const void *beyond_library(const void *site)
{
    return (const void *)own_code_beyond(THIS_CALLER, (uintptr_t)site);
}

const void *site_in_program(const void *site)
{
    return is_library_call((uintptr_t)site) ? beyond_library(site) : site;
}

const void *site_of_batch(const void *site)
{
    return code_kind_of((uintptr_t)site) == CODE_LIBRARY ? beyond_library(site) : site;
}

static bool is_in_executable(const void *address)
{
    const ElfW(Phdr) *segments = (const void *)getauxval(AT_PHDR);
    size_t count = getauxval(AT_PHNUM);
    uintptr_t offset = (uintptr_t)address;

    for (size_t i = 0; i < count; i++) {
        if (segments[i].p_type == PT_PHDR)
            offset -= (uintptr_t)segments - segments[i].p_vaddr;
        if (segments[i].p_type == PT_LOAD && offset - segments[i].p_vaddr < segments[i].p_memsz)
            return true;
    }
    return false;
}

bool site_is_mpi_library(const void *site)
{
    return tprof_mpi_context != TPROF_OUTSIDE_MPI && !is_in_executable(site);
}

bool site_is_aio_helper(const void *site)
{
    struct found_object object;

    return code_kind_of((uintptr_t)site) == CODE_SYSTEM && find_object((uintptr_t)site, &object) &&
           strstr(object.map->l_name, "/" LIBRT_SO) != NULL;
}
