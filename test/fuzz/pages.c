/* common/base/pages.c on top of malloc, so that the sanitizer knows where each array ends. */
#include <stdlib.h>
#include <sys/mman.h>

#define mmap(address, size, ...) (calloc(size, 1) ?: MAP_FAILED)
#define munmap(pages, size) ((void)(size), free(pages))

#include "common/base/pages.c" /* NOLINT(bugprone-suspicious-include) */
