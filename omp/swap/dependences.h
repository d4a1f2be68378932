/* The dependences of a task, in the lists that GCC passes for a `depend` clause. */
#ifndef TPROF_OMP_SWAP_DEPENDENCES_H
#define TPROF_OMP_SWAP_DEPENDENCES_H
#include <stddef.h>

/* A plain list has its two counts, the addresses that are written, and those that are only read. */
#define PLAIN_LIST_HEAD 2

size_t dependences_count(void *const *list);

/* Writes a plain list with the same dependences. Like libgomp, it takes `mutexinoutset` for
 * `inout`, so such tasks keep their order. */
void dependences_make_plain(void *const *list, void **plain);

#endif
