/* When preloaded, this makes all of tprof find modules as it does before glibc 2.35. */
#include "common/base/find_object.h"

#include <dlfcn.h>
#include <stdio.h>

static bool was_asked;

int _dl_find_object(void *address, struct dl_find_object *result)
{
    struct found_object found;

    was_asked = true;
    if (!find_object_in_link_maps((uintptr_t)address, &found))
        return -1;
    *result = (struct dl_find_object){.dlfo_map_start = (void *)found.header,
                                      .dlfo_link_map = (struct link_map *)found.map,
                                      .dlfo_eh_frame = (void *)found.unwind_index};
    return 0;
}

__attribute__((destructor)) static void tell(void)
{
    if (was_asked)
        puts("the old loader was asked");
}
