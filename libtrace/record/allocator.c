#include "libtrace/record/allocator.h"

#include "libtrace/adapter.h"
#include "libtrace/record/lock.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#define ARENA_SIZE ((size_t)64 * 1024)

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

void *tprof_alloc(size_t size)
{
    static char *next;
    static size_t left;
    void *memory = NULL;

    if (size > ARENA_SIZE / 4)
        return pages_new(size);
    size = (size + 15) & ~(size_t)15;
    recorder_lock();
    if (size > left) {
        left = 0;
        next = pages_new(ARENA_SIZE);
        left = next != NULL ? ARENA_SIZE : 0;
    }
    if (size <= left) {
        memory = next;
        left -= size;
        next += size;
    }
    recorder_unlock();
    return memory;
}

void *alloc_copy(const void *bytes, size_t size)
{
    void *copy = tprof_alloc(size);

    return copy != NULL ? memcpy(copy, bytes, size) : NULL;
}

char *alloc_text_copy(const char *text)
{
    return alloc_copy(text, strlen(text) + 1);
}
