/* Lists of ranks or CPUs as people write them: "1,4-6,10". Nothing here allocates. */
#ifndef TPROF_BASE_RANKS_H
#define TPROF_BASE_RANKS_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Returns NULL if `list` is well formed, else what is wrong with it. */
const char *ranks_check(const char *list);

/* Whether a well-formed `list` names `rank`. */
bool ranks_contain(const char *list, uint32_t rank);

/* The most bytes that one range takes in a list, with its comma and a zero byte. */
#define RANKS_RANGE_SIZE 24

/* Writes the list of the numbers below `count` for which `chosen` is true. The list ends early once
 * fewer than RANKS_RANGE_SIZE of the `size` bytes are left. Returns how many numbers it names. */
uint32_t ranks_print(char *list, size_t size, const bool *chosen, uint32_t count);

#endif
