/* Remembers enough of the sizes that the rate limit skips to store them late, with their own times:
 * the highest, and the last, which may have lasted long. The caller does the locking. */
#ifndef TPROF_MEMORY_HISTORY_H
#define TPROF_MEMORY_HISTORY_H
#include "common/format/memory.h"

#include <stddef.h>

#define HISTORY_SIZES 3

/* A zeroed history is empty. */
struct size_history {
    struct heap_size highest, last;
    uint64_t skipped;
};

static inline void history_skip(struct size_history *history, uint64_t time, uint64_t bytes)
{
    history->last = (struct heap_size){time, bytes, history->skipped > 0};
    if (history->skipped++ == 0 || bytes >= history->highest.bytes)
        history->highest = history->last;
}

/* Empties the history into `sizes`, adds the present size, and returns how many there are. */
static inline size_t history_take(struct size_history *history, uint64_t time, uint64_t bytes,
                                  struct heap_size sizes[HISTORY_SIZES])
{
    size_t count = 0;

    if (history->skipped > 0 && history->highest.bytes > history->last.bytes)
        sizes[count++] = history->highest;
    if (history->skipped > 0)
        sizes[count++] = history->last;
    sizes[count++] = (struct heap_size){.time = time, .bytes = bytes};
    history->skipped = 0;
    return count;
}

#endif
