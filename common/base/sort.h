/* Sorting an ARRAY (alloc.h), and looping over one. */
#ifndef TPROF_BASE_SORT_H
#define TPROF_BASE_SORT_H
#include <stdlib.h>

/* Negative, 0 or positive, as a comparison function returns. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Sorts an ARRAY, which may be empty. SORT_WITH hands `context` to the comparison. */
#define SORT(array, compare)                                                                       \
    ((array).count > 1                                                                             \
         ? qsort((array).items, (array).count, sizeof(__typeof__((array).items[0])), compare)      \
         : (void)0)
#define SORT_WITH(array, compare, context)                                                         \
    ((array).count > 1 ? qsort_r((array).items, (array).count,                                     \
                                 sizeof(__typeof__((array).items[0])), compare, (void *)(context)) \
                       : (void)0)

/* Loops over an ARRAY with `item` pointing at each element. The array must not grow meanwhile. */
#define EACH(item, array)                                                                          \
    for (__typeof__((array).items[0]) *(item) = (array).items;                                     \
         (array).count > 0 && (item) < (array).items + (array).count; (item)++)

#endif
