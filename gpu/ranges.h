/* A thread-safe set of address ranges, such as the memory that a device has allocated. */
#ifndef TPROF_GPU_RANGES_H
#define TPROF_GPU_RANGES_H
#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct ranges {
    pthread_mutex_t lock;
    void *root;
};

#define RANGES_EMPTY                                                                               \
    {                                                                                              \
        PTHREAD_MUTEX_INITIALIZER, NULL                                                            \
    }

/* Stores `value` for the bytes from `start` on. It replaces what overlaps them. */
void ranges_put(struct ranges *ranges, const void *start, size_t size, uintptr_t value);

/* Both return the value of the range that holds `address`, or 0. ranges_take also removes that
 * range. */
uintptr_t ranges_get(struct ranges *ranges, const void *address);
uintptr_t ranges_take(struct ranges *ranges, const void *address);

#endif
