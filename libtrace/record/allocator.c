#include "libtrace/record/allocator.h"

#include "libtrace/adapter.h"
#include "libtrace/record/lock.h"

#include <string.h>

#define ARENA_SIZE ((size_t)64 * 1024)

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
