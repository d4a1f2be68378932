#include "libtrace/record/slice_file.h"

#include "common/base/bounds.h"
#include "common/base/compiler.h"
#include "common/base/pages.h"
#include "common/sums/joiner.h"

#include <errno.h>

/* Finished slices are held back up to this size, so that a short run writes none. */
#define HELD_BYTES ((size_t)128 * 1024)
/* Joining leaves up to 64 slices, and the run's time doubles with each 32 more edges. */
#define EDGES_BETWEEN_JOINS 16
#define FIRST_JOIN 64

void slice_file_add(struct slice_file *slices, struct words slice)
{
    slices->step = most_of(slices->step, ((const struct totals_slice *)slice.items)->step);
    slices->is_out_of_memory |= !piece_buffer_add(
        &slices->held, &(struct piece){.words = slice.count, .slices = ++slices->finished}, NULL,
        slice.items);
}

int slice_file_write(struct slice_file *slices)
{
    int error = slices->held.count > 0 ? piece_file_append(&slices->file, &slices->held) : 0;

    slices->held.count = error == 0 ? 0 : slices->held.count;
    return error;
}

struct joining {
    struct slice_file *slices;
    struct joiner joiner;
    word_array unpacked;
    uint64_t added; /* how many of the stream's slices the joiner has had */
};

static int write_joined(struct joining *joining, struct piece_file *copy)
{
    const word_array *words = &joining->joiner.words;
    piece_buffer *packed = &joining->slices->held;
    int error = 0;

    if (joiner_take(&joining->joiner))
        error = piece_buffer_add(packed,
                                 &(struct piece){.words = words->count, .slices = joining->added},
                                 NULL, words->items)
                    ? piece_file_append(copy, packed)
                    : -ENOMEM;
    packed->count = 0;
    return joining->joiner.rows.has_failed ? -ENOMEM : error;
}

static int join_piece(void *context, const piece_buffer *buffer, struct piece_file *copy)
{
    struct joining *joining = context;
    const uint64_t *cuts = joining->slices->cuts;

    if (buffer == NULL)
        return write_joined(joining, copy);

    const struct piece *piece = (const void *)buffer->items;

    if (!PAGES_RESERVE(joining->unpacked, piece->words + PACK_BLOCK))
        return -ENOMEM;

    const struct totals_slice *slice = (const void *)joining->unpacked.items;
    int error = 0;

    if (piece->state_words > 0 || !piece_read(piece, joining->unpacked.items) ||
        !totals_slice_is_whole(slice, piece->words))
        return -EBADMSG;
    if (joiner_is_full(&joining->joiner, slice) || joining->added == cuts[0] ||
        joining->added == cuts[1])
        error = write_joined(joining, copy);
    joining->added = piece->slices;
    return error ?: joiner_add(&joining->joiner, slice) ? 0 : -EBADMSG;
}

void slice_file_tidy(struct slice_file *slices, const struct schedule *schedule,
                     piece_buffer *scratch)
{
    uint32_t edges = LOAD(schedule->count);
    bool has_many = edges > FIRST_JOIN && edges >= slices->joined + EDGES_BETWEEN_JOINS;
    bool is_due = slices->held.count * sizeof(uint64_t) > HELD_BYTES;

    if (!is_due && !(has_many && slices->file.size > HELD_BYTES))
        return;
    if (slice_file_write(slices) != 0 || !has_many)
        return;

    struct joining joining = {.slices = slices};

    joiner_start(&joining.joiner, schedule,
                 most_of(schedule_step(schedule->edges[edges - 1].position), slices->step));
    piece_file_rewrite(&slices->file, scratch, join_piece, &joining);
    slices->joined = edges;
    joiner_free(&joining.joiner);
    PAGES_FREE(joining.unpacked);
}
