/* Finds where the functions of a stripped binary start, from its unwind tables. A report can then
 * have one row for each such function, rather than one for each sampled address. */
#ifndef TPROF_SYMBOLS_STRIPPED_H
#define TPROF_SYMBOLS_STRIPPED_H
#include "common/base/intern.h"

struct function_extent {
    uint64_t start, end;
};
typedef ARRAY(struct function_extent) extent_array;

/* All zeros is empty. */
struct stripped_functions {
    struct intern paths;
    ARRAY(extent_array) functions; /* for each path, by rising address */
};

/* Returns the function around `address` in the file `path`. If that is unknown, it starts and ends
 * at `address`. */
struct function_extent stripped_function_at(struct stripped_functions *stripped, const char *path,
                                            uint64_t address);
void stripped_functions_free(struct stripped_functions *stripped);

#endif
