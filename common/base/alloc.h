/* Allocation for the tools and the converter, which end with one line when memory runs out.
 * Code that runs inside a traced program must not use it. */
#ifndef TPROF_BASE_ALLOC_H
#define TPROF_BASE_ALLOC_H
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

void *xcalloc(size_t count, size_t size) __attribute__((malloc, returns_nonnull));
void *xreallocarray(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));
void *xmemdup(const void *memory, size_t size) __attribute__((malloc, returns_nonnull));
char *xstrdup(const char *text) __attribute__((malloc, returns_nonnull));
char *xasprintf(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* Returns `items` with room for at least `wanted` of them; new room is zeroed. */
void *grow_array(void *items, size_t *capacity, size_t wanted, size_t size)
    __attribute__((returns_nonnull));

/* A growing array. An array of all zeros is empty. Free `items` when done. */
#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        size_t count, capacity;                                                                    \
    }

/* Makes room for `wanted` items without changing the count. */
#define ARRAY_RESERVE(array, wanted)                                                               \
    ((array).items = (array).items != NULL && (wanted) <= (array).capacity                         \
                         ? (array).items                                                           \
                         : grow_array((array).items, &(array).capacity, (wanted),                  \
                                      sizeof(__typeof__((array).items[0]))))

/* Adds one item and yields its address, which holds until the array grows again. */
#define ARRAY_ADD(array) (ARRAY_RESERVE(array, (array).count + 1), &(array).items[(array).count++])

#endif
