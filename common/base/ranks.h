/* Lists of ranks or CPUs as people write them: "1,4-6,10". Nothing here allocates. */
#ifndef TPROF_BASE_RANKS_H
#define TPROF_BASE_RANKS_H
#include <stdbool.h>
#include <stdint.h>

/* Returns NULL if `list` is well formed, else what is wrong with it. */
const char *ranks_check(const char *list);

/* Whether a well-formed `list` names `rank`. */
bool ranks_contain(const char *list, uint32_t rank);

#endif
