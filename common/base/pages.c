#include "common/base/pages.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#define FIRST_BYTES 4096

void *pages_new(size_t size)
{
    int saved = errno;
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    errno = saved;
    return pages == MAP_FAILED ? NULL : pages;
}

void *pages_resize(void *pages, size_t old_size, size_t size)
{
    void *grown = pages_new(size);

    if (grown != NULL && pages != NULL) {
        memcpy(grown, pages, old_size);
        pages_free(pages, old_size);
    }
    return grown;
}

void pages_free(void *pages, size_t size)
{
    int saved = errno;

    if (pages != NULL)
        munmap(pages, size);
    errno = saved;
}

void *pages_grow(void *items, size_t *capacity, size_t wanted, size_t size)
{
    size_t count = *capacity > 0 ? 2 * *capacity : FIRST_BYTES / size;

    count = count > wanted ? count : wanted;

    void *grown = pages_resize(items, *capacity * size, count * size);

    if (grown == NULL)
        return items;
    *capacity = count;
    return grown;
}
