#include "common/base/pages.h"

#include "common/base/sys.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#define FIRST_BYTES 4096

/* Each sanitizer's runtime has this, and it is NULL without one. */
__attribute__((weak, visibility("default"))) void __sanitizer_set_report_path(const char *path);

/* An MPI library may have redirected mmap and munmap to code that takes locks, which the code that
 * a signal interrupts may hold. But a sanitizer must learn from them that an address is reused. */
static bool must_use_library(void)
{
    return __sanitizer_set_report_path != NULL;
}

void *pages_new(size_t size)
{
    if (!must_use_library()) {
        long address = sys_map(-1, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS);

        return address < 0 ? NULL : (void *)address;
    }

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

    if (pages != NULL && must_use_library())
        munmap(pages, size);
    else if (pages != NULL)
        SYS(munmap, pages, size);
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
