#include "tools/tprof/topics/io/result.h"

#include <stdlib.h>
#include <string.h>

unsigned io_size_class(uint64_t bytes)
{
    unsigned size_class = bytes == 0 ? 0 : (unsigned)(65 - __builtin_clzll(bytes)) / 2;

    return size_class < IO_SIZE_CLASSES ? size_class : IO_SIZE_CLASSES - 1;
}

uint64_t io_class_minimum(unsigned size_class)
{
    return size_class == 0 ? 0 : UINT64_C(1) << 2 * (size_class - 1);
}

void io_totals_add(struct io_totals *sum, const struct io_totals *part)
{
    for (int activity = 0; activity < IO_ACTIVITIES; activity++) {
        sum->calls[activity] += part->calls[activity];
        sum->ticks[activity] += part->ticks[activity];
    }
    sum->fetched_bytes += part->fetched_bytes;
    sum->failures += part->failures;
    for (int way = 0; way < IO_DIRECTIONS; way++) {
        sum->bytes[way] += part->bytes[way];
        sum->lower_bytes[way] += part->lower_bytes[way];
        sum->small_calls[way] += part->small_calls[way];
        sum->small_bytes[way] += part->small_bytes[way];
        sum->small_ticks[way] += part->small_ticks[way];
        for (int size_class = 0; size_class < IO_SIZE_CLASSES; size_class++)
            sum->sizes[way][size_class] += part->sizes[way][size_class];
    }
}

uint64_t io_ticks(const struct io_totals *totals)
{
    uint64_t ticks = 0;

    for (int activity = 0; activity < IO_ACTIVITIES; activity++)
        ticks += totals->ticks[activity];
    return ticks;
}

struct io_row *io_table_row(struct io_table *table, struct io_key key, const char *layer)
{
    bool is_new;
    uint32_t index = intern(&table->keys, &key, sizeof key, &is_new);
    struct io_row *row;

    if (is_new)
        *ARRAY_ADD(table->rows) = (struct io_row){.key = key, .layer = layer};
    row = &table->rows.items[index];
    if (row->layer != layer &&
        (row->layer == NULL || layer == NULL || strcmp(row->layer, layer) != 0))
        row->layer = NULL;
    return row;
}

void io_table_free(struct io_table *table)
{
    intern_free(&table->keys);
    free(table->rows.items);
}

enum grouping {
    BY_FILE = 1,
    BY_PROCESS = 2,
    BY_CALLER = 4
};

static struct io_key group_of(struct io_key key, unsigned by)
{
    if (!(by & BY_FILE))
        key.file = NONE;
    if (!(by & BY_PROCESS))
        key.process = NONE;
    if (!(by & BY_CALLER))
        key.caller = key.site = key.call = NONE;
    return key;
}

static int longest_first(const void *left, const void *right)
{
    const struct io_row *a = left, *b = right;
    uint64_t a_ticks = io_ticks(&a->totals), b_ticks = io_ticks(&b->totals);

    if (a_ticks != b_ticks)
        return a_ticks > b_ticks ? -1 : 1;
    return memcmp(&a->key, &b->key, sizeof a->key);
}

/* Sums within each process first, to find the slowest. */
static struct io_rows sum_up(const struct io_rows *details, unsigned by)
{
    struct io_table shares = {0}, sums = {0};

    for (size_t i = 0; i < details->count; i++) {
        const struct io_row *row = &details->items[i];

        if (row->key.file != NONE || !(by & BY_FILE))
            io_totals_add(
                &io_table_row(&shares, group_of(row->key, by | BY_PROCESS), row->layer)->totals,
                &row->totals);
    }
    for (size_t i = 0; i < shares.rows.count; i++) {
        const struct io_row *share = &shares.rows.items[i];
        struct io_row *sum = io_table_row(&sums, group_of(share->key, by), share->layer);

        io_totals_add(&sum->totals, &share->totals);
        sum->processes++;
        if (io_ticks(&share->totals) > sum->slowest_ticks)
            sum->slowest_ticks = io_ticks(&share->totals);
    }
    io_table_free(&shares);
    intern_free(&sums.keys);
    if (sums.rows.count > 0)
        qsort(sums.rows.items, sums.rows.count, sizeof *sums.rows.items, longest_first);
    return sums.rows;
}

void io_result_build(struct io_result *result, const struct io_rows *details)
{
    struct io_rows all = sum_up(details, 0);

    if (all.count > 0)
        result->all = all.items[0];
    free(all.items);
    result->processes = sum_up(details, BY_PROCESS);
    result->files = sum_up(details, BY_FILE);
    result->shares = sum_up(details, BY_FILE | BY_PROCESS);
    result->callers = sum_up(details, BY_FILE | BY_CALLER);
}

void io_result_free(struct io_result *result)
{
    free(result->processes.items);
    free(result->files.items);
    free(result->shares.items);
    free(result->callers.items);
}

bool io_was_collected(const struct trace *trace)
{
    for (size_t i = 0; i < trace->processes.count; i++) {
        const char *names =
            property_text(&trace->processes.items[i].properties, PROPERTY_COLLECTORS);

        if (names != NULL) {
            char *list = xasprintf(",%s,", names);
            bool is_listed = strstr(list, ",io,") != NULL;

            free(list);
            return is_listed;
        }
    }
    return trace->handles.count > 0;
}
