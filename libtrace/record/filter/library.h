/* What libtrace-filter.so exports. The recorder loads it only for a run with a filter, because it
 * reads symbols inside the traced process. Calls are made one at a time. */
#ifndef TPROF_RECORD_FILTER_LIBRARY_H
#define TPROF_RECORD_FILTER_LIBRARY_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct tprof_filter {
    /* Returns false if the rules are wrong, with a message in `error` that names file and line. */
    bool (*load)(const char *path, char *error, size_t error_size);
    /* `address` is as in the file `module`, before relocation. */
    bool (*excludes_function)(const char *module, uint64_t address);
    /* The same for a phase of <tprof.h>. */
    bool (*excludes_name)(const char *name);
};

#define TPROF_FILTER_SYMBOL "tprof_filter"

#endif
