#include "libtrace/record/long_stream.h"

#include "common/sums/windows.h"
#include "libtrace/record/allocator.h"
#include "libtrace/record/piece_file.h"
#include "libtrace/record/recorder.h"
#include "libtrace/record/reread.h"
#include "libtrace/record/slice_file.h"
#include "libtrace/record/space.h"

#include <errno.h>

/* The events after a checkpoint have at least this many times its words. */
#define EVENTS_TO_CHECKPOINT 4
/* Until the first checkpoint, N.spool is the only copy and cannot give way to it on a full disk. So
 * once it has the size of this many buffers, the second half of the tail holds one in reserve. */
#define BUFFERS_BEFORE_RESERVE 2
/* The file of windows is rewritten without the dropped ones when it has this many. */
#define MOST_WINDOWS (SCHEDULE_WINDOWS + SCHEDULE_WINDOWS / 4)

struct long_stream {
    struct windows cutter;
    struct piece_file windows, tail;
    struct slice_file slices;
    piece_buffer piece; /* the one that is being written */
    bool is_cut, has_reserve;
    unsigned half;        /* of the tail */
    uint64_t half_words;  /* the events in it */
    uint64_t least_words; /* before the next checkpoint */
    uint32_t window_count;
    uint64_t window_words;
    uint64_t last_window;
    bool lacks_window;                /* a piece of the last one could not be written */
    uint64_t spool_words, spool_size; /* of N.spool when the stream was cut */
    uint64_t trimmed_size;
};

static void take_slice(void *context, struct words slice)
{
    slice_file_add(&((struct long_stream *)context)->slices, slice);
}

static int write_piece(struct long_stream *state, struct piece_file *file, const struct piece *head,
                       const uint64_t *state_words, const uint64_t *words)
{
    state->piece.count = 0;
    return piece_buffer_add(&state->piece, head, state_words, words)
               ? piece_file_append(file, &state->piece)
               : -ENOMEM;
}

static int copy_window(void *context, const piece_buffer *piece, struct piece_file *copy)
{
    struct long_stream *state = context;
    const struct piece *head = piece != NULL ? (const void *)piece->items : NULL;

    if (head == NULL || !schedule_keeps_window(head->window, state->last_window))
        return 0;
    state->window_count += head->state_words > 0;
    state->window_words += head->words;
    return piece_file_append(copy, piece);
}

/* A window that cannot be written is only missing. */
static void keep_window(void *context, const struct piece *head, const uint64_t *state_words,
                        const uint64_t *words)
{
    struct long_stream *state = context;

    if (head->window != state->last_window || head->state_words > 0) {
        state->last_window = head->window;
        state->lacks_window = false;
        if (state->window_count >= MOST_WINDOWS) {
            state->window_count = state->window_words = 0;
            state->lacks_window =
                piece_file_rewrite(&state->windows, &state->piece, copy_window, state) != 0;
        }
        state->window_count = state->lacks_window ? MOST_WINDOWS : state->window_count + 1;
    }
    if (!state->lacks_window)
        state->lacks_window = write_piece(state, &state->windows, head, state_words, words) != 0;
    state->window_words += state->lacks_window ? 0 : head->words;
}

struct long_stream *long_stream_new(const struct stream *stream)
{
    struct long_stream *state = pages_new(sizeof *state);
    struct sums_owner owner = {
        .take_slice = take_slice, .context = state, .counters = &stream->header->counters};

    if (state == NULL)
        return NULL;

    struct sums *sums = detail_new_sums(&owner);

    state->cutter = (struct windows){sums, owner.schedule, keep_window, state, .edge = 0};
    state->slices.file = (struct piece_file){stream->number, PIECES_TOTALS, 0};
    state->windows = (struct piece_file){stream->number, PIECES_WINDOWS, 0};
    if (sums == NULL) {
        long_stream_free(state);
        return NULL;
    }
    if (stream->number == 0)
        sums_begin_program(sums, recorder.header->first.ticks, recorder.header->began_paused);
    return state;
}

void long_stream_free(struct long_stream *state)
{
    if (state == NULL)
        return;
    sums_free(state->cutter.sums);
    PAGES_FREE(state->slices.held);
    PAGES_FREE(state->piece);
    pages_free(state, sizeof *state);
}

bool long_stream_is_cut(const struct long_stream *state)
{
    return state != NULL && state->is_cut;
}

/* The other half stays whole meanwhile, so a death at any point leaves one good checkpoint. */
static int write_checkpoint(struct long_stream *state, const struct stream *stream)
{
    unsigned half = state->is_cut ? !state->half : 0;
    struct piece_file tail = {stream->number, PIECES_TAIL(half), 0};
    struct sums *sums = state->cutter.sums;
    int error = slice_file_write(&state->slices);
    struct words slice = sums_unfinished(sums), words = sums_state(sums, sums_time(sums));
    struct piece head = {.state_words = words.count,
                         .words = slice.count,
                         .first_word = stream->header->spooled,
                         .begin = sums_time(sums),
                         .slices = state->slices.finished};

    if (error == 0)
        error = sums_have_failed(sums) ? -ENOMEM
                                       : write_piece(state, &tail, &head, words.items, slice.items);
    if (error != 0)
        return error;
    if (!state->is_cut) {
        state->spool_words = stream->header->spooled;
        state->spool_size = state->trimmed_size = stream->spool_size;
    }
    state->is_cut = true;
    state->tail = tail;
    state->half = half;
    state->slices.cuts[half] = head.slices;
    state->half_words = 0;
    state->least_words = EVENTS_TO_CHECKPOINT * (words.count + slice.count);
    return 0;
}

static struct words buffered(const struct stream *stream)
{
    return (struct words){stream_word(stream, stream->header->spooled),
                          stream_buffered_words(stream)};
}

int long_stream_catch_up(struct long_stream *state, const struct stream *stream)
{
    return reread_spool(&state->cutter, stream);
}

int long_stream_store(struct long_stream *state, const struct stream *stream,
                      const struct detail_plan *plan)
{
    struct words events = buffered(stream);
    bool is_due = !state->is_cut ||
                  (state->half_words >= plan->end && state->half_words >= state->least_words);
    int error = is_due ? write_checkpoint(state, stream) : 0;

    if (error == 0)
        error = write_piece(
            state, &state->tail,
            &(struct piece){.words = events.count, .first_word = stream->header->spooled}, NULL,
            events.items);
    state->half_words += error == 0 ? events.count : 0;
    return error;
}

static void hold_reserve(struct long_stream *state, const struct stream *stream)
{
    piece_buffer zeros = {.count = space_buffer_size() / sizeof *zeros.items};

    if (state->is_cut || state->has_reserve ||
        stream->spool_size < BUFFERS_BEFORE_RESERVE * space_buffer_size())
        return;
    state->has_reserve = true;
    if (PAGES_RESERVE(zeros, zeros.count))
        piece_file_append(&(struct piece_file){stream->number, PIECES_TAIL(1), 0}, &zeros);
    PAGES_FREE(zeros);
}

int long_stream_sum(struct long_stream *state, const struct stream *stream,
                    const struct detail_plan *plan)
{
    struct words events = buffered(stream);

    hold_reserve(state, stream);
    if (plan->keeps_all)
        return 0;
    windows_add(&state->cutter, &events, plan->window, UINT64_MAX);
    slice_file_tidy(&state->slices, state->cutter.schedule, &state->piece);
    if (state->slices.is_out_of_memory || sums_have_failed(state->cutter.sums))
        return -ENOMEM;
    return events.count == 0 ? 0 : -EBADMSG;
}

bool long_stream_trim(struct long_stream *state, const struct stream *stream,
                      const struct detail_plan *plan)
{
    bool has_freed = state->has_reserve;

    if (state->has_reserve)
        piece_file_truncate(&(struct piece_file){stream->number, PIECES_TAIL(1), 0}, 0);
    state->has_reserve = false;
    if (!state->is_cut)
        return has_freed;

    uint64_t late =
        state->window_words * SCHEDULE_WINDOWS /
        (state->window_count > SCHEDULE_WINDOWS ? state->window_count : SCHEDULE_WINDOWS);
    uint64_t kept = room_for_beginning(state->cutter.schedule, plan->room, late + plan->end);

    /* The beginning keeps a third of the room, whatever the windows seem to take for now. */
    if (!schedule_has_choice(state->cutter.schedule) && kept < plan->room / OTF2_BYTES_PER_WORD / 3)
        kept = plan->room / OTF2_BYTES_PER_WORD / 3;

    uint64_t size = room_share(state->spool_size, kept, state->spool_words);

    if (size < state->trimmed_size - state->trimmed_size / 16) {
        piece_file_truncate(&(struct piece_file){stream->number, "spool", 0},
                            sizeof *stream->header + size);
        state->trimmed_size = size;
        has_freed = true;
    }
    if (plan->window == 0 && state->windows.size > 0) {
        piece_file_truncate(&state->windows, 0);
        state->window_count = state->window_words = 0;
        has_freed = true;
    }
    return has_freed;
}
