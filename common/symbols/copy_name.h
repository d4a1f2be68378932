/* The name under which a copy of a module's file is kept: see symbols_use_copies. */
#ifndef TPROF_SYMBOLS_COPY_NAME_H
#define TPROF_SYMBOLS_COPY_NAME_H
#include "common/base/text.h"

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COPY_NAME_SIZE 256

/* The name is the build id in lower-case hex. A module without one is known by its path alone, so
 * its name is "path-" and a hash of that path. It allocates nothing, so the recorder may use it. */
static inline void module_copy_name(char name[COPY_NAME_SIZE], const char *path,
                                    const void *build_id, size_t build_id_size)
{
    const uint8_t *bytes = build_id;
    uint8_t path_hash[8];
    char *end = name;

    if (build_id_size == 0) {
        uint64_t hash = text_fnv(path);

        for (size_t i = 0; i < sizeof path_hash; i++)
            path_hash[i] = (uint8_t)(hash >> 8 * i);
        bytes = path_hash;
        build_id_size = sizeof path_hash;
        end = stpcpy(name, "path-");
    }
    for (size_t i = 0; i < build_id_size && end + 2 < name + COPY_NAME_SIZE; i++) {
        *end++ = "0123456789abcdef"[bytes[i] >> 4];
        *end++ = "0123456789abcdef"[bytes[i] & 15];
    }
    *end = '\0';
}

#endif
