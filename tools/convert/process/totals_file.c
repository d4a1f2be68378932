#include "tools/convert/process/totals_file.h"

#include "common/base/sort.h"
#include "common/format/layout.h"
#include "common/sums/joiner.h"
#include "tools/convert/checked_files.h"
#include "tools/convert/digest.h"
#include "tools/convert/failure.h"

#include <stdio.h>
#include <stdlib.h>

static void take_joined(struct process_converter *converter, struct joiner *joiner,
                        piece_list *joined)
{
    if (joiner_take(joiner))
        summing_add_slice(converter, joined, &joiner->words);
}

/* The slices have been checked while they were added up to the whole. */
static void join_slices(struct process_converter *converter, struct stream_plan *plan)
{
    struct unpacked unpacked = {0};
    piece_list joined = {0};
    struct joiner joiner;

    joiner_start(&joiner, converter->schedule, converter->step);
    EACH_PIECE (piece, plan->slices) {
        pieces_unpack(piece, &unpacked);

        const struct totals_slice *slice = (const void *)unpacked.words.items;

        if (joiner_is_full(&joiner, slice))
            take_joined(converter, &joiner, &joined);
        joiner_add(&joiner, slice);
    }
    take_joined(converter, &joiner, &joined);
    if (joiner.rows.has_failed)
        failure_note("there is no memory for the totals of %s", converter->files.folder);
    joiner_free(&joiner);
    free(unpacked.memory.items);
    free(plan->slices.items);
    plan->slices = joined;
}

void totals_file_join_slices(struct process_converter *converter)
{
    EACH (plan, converter->streams)
        join_slices(converter, plan);
}

static void add_edges(struct process_converter *converter)
{
    const struct schedule *schedule = converter->schedule;
    ARRAY(struct schedule_edge) kept = {0};

    for (uint32_t i = 0; i < schedule->count; i++)
        if (joiner_keeps_edge(&schedule->edges[i], converter->step))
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
    is_written = checked_close(file, path, is_written);
    free(path);
    return is_written;
}
