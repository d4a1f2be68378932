#include "tools/convert/families/memory/sizes.h"

#include "common/base/sort.h"
#include "common/format/memory.h"
#include "common/format/names.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* If there are more than twice as many sizes, their time is cut into this many slices. Of each, the
 * highest and the last size are kept. */
#define SLICES 2000
/* Two numbers of at most 20 digits, each after a space. */
#define PAIR_LENGTH 42
/* A longer text would be cut off. */
#define PAIRS_IN_PROPERTY 90

typedef ARRAY(struct heap_size) size_list;

static size_list read_sizes(const struct records *digest)
{
    size_list sizes = {0};
    struct record record;

    for (size_t cursor = 0; records_next(digest, &cursor, &record);)
        for (size_t i = 0; record.kind == HEAP_SIZES && i < record.size / sizeof *sizes.items; i++)
            *ARRAY_ADD(sizes) = ((const struct heap_size *)record.data)[i];
    return sizes;
}

/* Of two sizes with one time, the recorder stores the higher first. */
static int by_time(const void *left, const void *right)
{
    const struct heap_size *a = left, *b = right;

    return COMPARE(a->time, b->time) ?: COMPARE((uint64_t)b->bytes, (uint64_t)a->bytes);
}

static void drop_repeats(size_list *sizes)
{
    size_t kept = 0;

    EACH (size, *sizes) {
        if (kept > 0 && by_time(size, &sizes->items[kept - 1]) == 0)
            sizes->items[kept - 1].follows_gap |= size->follows_gap;
        else
            sizes->items[kept++] = *size;
    }
    sizes->count = kept;
}

static void thin_out(size_list *sizes)
{
    uint64_t start = sizes->items[0].time, end = sizes->items[sizes->count - 1].time;

    sizes->count = heap_thin_out(sizes->items, sizes->count, start, (end - start) / SLICES + 1);
}

static void write_sizes(struct merged_run *run, const struct process *process,
                        const size_list *sizes)
{
    const struct clock *clock = &run->clocks.items[process->clock];
    uint64_t before = clock_correct(clock, process->locations.items[0].first_time);
    char text[PAIRS_IN_PROPERTY * PAIR_LENGTH + 1], *end = text;

    for (size_t i = 0; i < sizes->count; i++) {
        uint64_t time = clock_correct(clock, sizes->items[i].time);
        uint64_t distance = time > before ? time - before : 0;

        end += sprintf(end, "%s%" PRIu64 " %" PRIu64, end > text ? " " : "", distance,
                       (uint64_t)sizes->items[i].bytes);
        before += distance;
        if ((i + 1) % PAIRS_IN_PROPERTY == 0 || i + 1 == sizes->count) {
            merged_run_property(run, process, PROPERTY_HEAP_SIZES, "%s", text);
            end = text;
        }
    }
}

void sizes_write(struct merged_run *run, const struct process *process,
                 const struct records *digest)
{
    size_list sizes = read_sizes(digest);

    SORT(sizes, by_time);
    drop_repeats(&sizes);

    bool is_thinned = sizes.count > (size_t)2 * SLICES;

    if (is_thinned)
        thin_out(&sizes);
    EACH (size, sizes)
        is_thinned |= size->follows_gap;
    if (process->locations.count > 0)
        write_sizes(run, process, &sizes);
    if (is_thinned)
        merged_run_property(run, process, PROPERTY_HEAP_SIZES_THINNED, "yes");
    free(sizes.items);
}
