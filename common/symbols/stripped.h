/* Where the functions of a stripped binary start, from its unwind tables. That gives each one row
 * rather than one for each of its addresses. */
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

/* The start of the function around `address` in the file `path`, or `address` if that is unknown.
 */
uint64_t stripped_function_start(struct stripped_functions *stripped, const char *path,
                                 uint64_t address);
void stripped_functions_free(struct stripped_functions *stripped);

#endif
