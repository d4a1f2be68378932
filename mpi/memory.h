/* The adapter's own heap memory. These functions are like realloc, calloc and free, but other
 * adapters do not see them, and a failure is reported as a lost event. */
#ifndef TPROF_MPI_MEMORY_H
#define TPROF_MPI_MEMORY_H
#include "libtrace/adapter.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static inline void *memory_resize(void *memory, size_t size)
{
    int saved_errno = errno;
    bool is_held = tprof_hold();
    void *resized = realloc(memory, size > 0 ? size : 1);

    if (is_held)
        tprof_release();
    if (resized == NULL)
        tprof_lose(TPROF_LOSS_LIMIT, 1);
    errno = saved_errno;
    return resized;
}

static inline void *memory_zeroed(size_t size)
{
    void *memory = memory_resize(NULL, size);

    return memory != NULL ? memset(memory, 0, size) : NULL;
}

static inline void memory_free(void *memory)
{
    if (memory == NULL)
        return;
    bool is_held = tprof_hold();

    free(memory);
    if (is_held)
        tprof_release();
}

#endif
