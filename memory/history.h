/* Remembers enough of the sizes that the rate limit skips to store them late, with their own times:
 * the highest, and the last, which may have lasted long. It also remembers an outline of the sizes
 * that were stored, to store them again. The caller does the locking. */
#ifndef TPROF_MEMORY_HISTORY_H
#define TPROF_MEMORY_HISTORY_H
#include "common/format/memory.h"

#include <stdbool.h>

#define HISTORY_SIZES 3
#define OUTLINE_SIZES 8192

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

/* A zeroed outline is empty. A size only ever moves towards the front. */
struct size_outline {
    size_t count;
    unsigned bits; /* the slices that it was last thinned to are 2^bits ticks long */
    struct heap_size sizes[OUTLINE_SIZES];
};

/* Each slice is two of the shorter ones, so its highest size is never lost. */
static inline void outline_add(struct size_outline *outline, struct heap_size size)
{
    if (outline->count == OUTLINE_SIZES) {
        while ((outline->count = heap_thin_out(outline->sizes, outline->count, 0,
                                               UINT64_C(1) << outline->bits)) > OUTLINE_SIZES / 2)
            outline->bits++;
        size.follows_gap = true;
    }
    if (outline->count > 0 && size.time < outline->sizes[outline->count - 1].time)
        size.time = outline->sizes[outline->count - 1].time;
    outline->sizes[outline->count++] = size;
}

#endif
