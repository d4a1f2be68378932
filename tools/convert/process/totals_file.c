#include "tools/convert/process/totals_file.h"

#include "common/base/pages.h"
#include "common/base/sort.h"
#include "common/format/layout.h"
#include "tools/convert/digest.h"
#include "tools/convert/failure.h"

#include <stdio.h>
#include <stdlib.h>

static bool is_kept_edge(const struct process_converter *converter,
                         const struct schedule_edge *edge)
{
    return edge->kind != EDGE_SLICE || edge->position % converter->step == 0;
}

/* The time of the first kept edge after `time`. `*edge` walks the schedule. */
static uint64_t next_kept_edge(const struct process_converter *converter, uint32_t *edge,
                               uint64_t time)
{
    const struct schedule *schedule = converter->schedule;

    for (; *edge < schedule->count; ++*edge)
        if (schedule->edges[*edge].time > time && is_kept_edge(converter, &schedule->edges[*edge]))
            return schedule->edges[*edge].time;
    return UINT64_MAX;
}

static void end_joined(struct process_converter *converter, struct rows *rows,
                       struct totals_slice head, piece_list *joined)
{
    word_array words = {0};

    if (rows_write(rows, head, &words))
        summing_add_slice(converter, joined, &words);
    rows_clear(rows);
    PAGES_FREE(words);
}

/* The slices have been checked while they were added up to the whole. */
static void join_slices(struct process_converter *converter, struct stream_plan *plan,
                        struct rows *rows)
{
    struct totals_slice head = {.step = converter->step};
    struct unpacked unpacked = {0};
    piece_list joined = {0};
    uint64_t until = 0;
    uint32_t edge = 0;

    EACH_PIECE(piece, plan->slices)
    {
        pieces_unpack(piece, &unpacked);

        const struct totals_slice *slice = (const void *)unpacked.words.items;

        if (slice->begin >= until) {
            if (until > 0)
                end_joined(converter, rows, head, &joined);
            until = next_kept_edge(converter, &edge, head.begin = slice->begin);
        }
        head.end = slice->end > head.begin ? slice->end : head.begin;
        rows_add_slice(rows, slice);
    }
    if (until > 0)
        end_joined(converter, rows, head, &joined);
    free(unpacked.memory.items);
    free(plan->slices.items);
    plan->slices = joined;
}

void totals_file_join_slices(struct process_converter *converter)
{
    EACH (plan, converter->streams) {
        struct rows rows;

        if (rows_start(&rows))
            join_slices(converter, plan, &rows);
        if (rows.slots.items == NULL || rows.has_failed)
            failure_note("there is no memory for the totals of %s", converter->source);
        rows_free(&rows);
    }
}

static void add_edges(struct process_converter *converter)
{
    const struct schedule *schedule = converter->schedule;
    ARRAY(struct schedule_edge) kept = {0};

    for (uint32_t i = 0; i < schedule->count; i++)
        if (is_kept_edge(converter, &schedule->edges[i]))
            *ARRAY_ADD(kept) = schedule->edges[i];
    records_add(&converter->conversion.digest, SPOOL_SUMMED, &converter->step,
                sizeof converter->step, kept.items, kept.count * sizeof *kept.items);
    free(kept.items);
}

static bool write_pieces(FILE *file, const piece_list *pieces)
{
    return pieces->count == 0 ||
           fwrite(pieces->items, sizeof *pieces->items, pieces->count, file) == pieces->count;
}

bool totals_file_write(struct process_converter *converter)
{
    char *path = xasprintf("%s/" SPOOL_TOTALS, converter->draft);
    FILE *file = fopen(path, "we");
    bool is_written = file != NULL;
    uint64_t offset = 0;

    add_edges(converter);
    EACH (plan, converter->streams) {
        struct totals_stream entry = {.location = plan->stream,
                                      .offset = offset,
                                      .whole_size = plan->whole.count * sizeof(uint64_t),
                                      .first = plan->first,
                                      .last = plan->last,
                                      .paused = plan->paused,
                                      .words = summing_words(plan),
                                      .stretches = plan->stretches.count};

        entry.size = entry.whole_size + plan->slices.count * sizeof(uint64_t);
        offset += entry.size;
        records_add(&converter->conversion.digest, SPOOL_SUMMED_STREAM, &entry, sizeof entry,
                    plan->stretches.items, plan->stretches.count * sizeof *plan->stretches.items);
        is_written =
            is_written && write_pieces(file, &plan->whole) && write_pieces(file, &plan->slices);
    }
    if (!is_written)
        failure_note_errno("write", path);
    if (file != NULL && fclose(file) != 0)
        is_written = failure_note_errno("write", path);
    free(path);
    return is_written;
}
