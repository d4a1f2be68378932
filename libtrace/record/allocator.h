/* The recorder's memory: whole pages, and from tprof_alloc (adapter.h) the small objects that are
 * never freed. */
#ifndef TPROF_RECORD_ALLOCATOR_H
#define TPROF_RECORD_ALLOCATOR_H
#include "common/base/pages.h"

/* Each returns a copy that is never freed, or NULL. */
void *alloc_copy(const void *bytes, size_t size);
char *alloc_text_copy(const char *text);

#endif
