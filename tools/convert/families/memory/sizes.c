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

static int by_time(const void *left, const void *right)
{
    return COMPARE(((const struct heap_size *)left)->time, ((const struct heap_size *)right)->time);
}

static void thin_out(size_list *sizes)
{
    struct heap_size *all = sizes->items;
    uint64_t start = all[0].time, width = (all[sizes->count - 1].time - start) / SLICES + 1;
    size_t kept = 0, highest = 0;

    for (size_t i = 0; i < sizes->count; i++) {
        if (all[i].bytes > all[highest].bytes)
            highest = i;
        if (i + 1 < sizes->count &&
            (all[i + 1].time - start) / width == (all[i].time - start) / width)
            continue;
        if (highest != i)
            all[kept++] = all[highest];
        all[kept++] = all[i];
        highest = i + 1;
    }
    sizes->count = kept;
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
    bool is_thinned = sizes.count > (size_t)2 * SLICES;

    SORT(sizes, by_time);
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
