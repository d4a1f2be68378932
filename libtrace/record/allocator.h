/* The recorder's memory. It comes straight from the kernel, because the program's malloc may be
 * instrumented, or may be the very code that a signal has interrupted. Small objects that are
 * never freed come from tprof_alloc (adapter.h). Nothing here changes errno. */
#ifndef TPROF_RECORD_ALLOCATOR_H
#define TPROF_RECORD_ALLOCATOR_H
#include <stddef.h>

/* Returns zeroed pages, or NULL. */
void *pages_new(size_t size);

/* Moves the content to `size` bytes of new pages. Returns NULL, and keeps the old pages, if there
 * is no memory. `pages` may be NULL, here and in pages_free. */
void *pages_resize(void *pages, size_t old_size, size_t size);

/* Unmaps pages, also those of a mapped file. */
void pages_free(void *pages, size_t size);

/* Each returns a copy that is never freed, or NULL. */
void *alloc_copy(const void *bytes, size_t size);
char *alloc_text_copy(const char *text);

#endif
