/* Memory that comes straight from the kernel. Code in a traced program uses it because the
 * program's malloc may be instrumented, or may be the very code that a signal has interrupted.
 * Nothing here changes errno. */
#ifndef TPROF_BASE_PAGES_H
#define TPROF_BASE_PAGES_H
#include <stdbool.h>
#include <stddef.h>

/* Returns zeroed pages, or NULL. */
void *pages_new(size_t size);

/* Moves the content to `size` bytes of new pages. Returns NULL, and keeps the old pages, if there
 * is no memory. `pages` may be NULL, here and in pages_free. */
void *pages_resize(void *pages, size_t old_size, size_t size);

/* Unmaps pages, also those of a mapped file. */
void pages_free(void *pages, size_t size);

/* Gives an array room for `wanted` items of `size` bytes. Returns the array, which has not moved
 * and is still too small if there is no memory. */
void *pages_grow(void *items, size_t *capacity, size_t wanted, size_t size);

/* These take an ARRAY (alloc.h) that lives in pages. The first is false if there is no memory. */
#define PAGES_RESERVE(array, wanted)                                                               \
    ((wanted) <= (array).capacity ||                                                               \
     ((array).items = pages_grow((array).items, &(array).capacity, wanted, sizeof *(array).items), \
      (wanted) <= (array).capacity))
#define PAGES_FREE(array) pages_free((array).items, (array).capacity * sizeof *(array).items)

#endif
