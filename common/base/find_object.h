/* Finding the loaded object, the program or a library, that holds an address. It takes no lock and
 * allocates nothing, so it is safe in a signal handler and in a forked child. */
#ifndef TPROF_BASE_FIND_OBJECT_H
#define TPROF_BASE_FIND_OBJECT_H
#include <link.h>
#include <stdbool.h>
#include <stdint.h>

struct found_object {
    const struct link_map *map; /* its l_name is empty for the program */
    const ElfW(Ehdr) * header;  /* of a library; the program's may be wrong or NULL */
    uintptr_t unwind_index;     /* the address of its .eh_frame_hdr, or 0 */
};

/* Returns false if no object holds the address. Other threads may load and unload any library
 * meanwhile, but for the one that is found. */
bool find_object(uintptr_t address, struct found_object *found);

/* What find_object does before glibc 2.35. It does not see into the namespaces of dlmopen. */
bool find_object_in_link_maps(uintptr_t address, struct found_object *found);

#endif
