#include "libtrace/record/long_stream.h"

#include "common/sums/windows.h"
#include "libtrace/record/allocator.h"
#include "libtrace/record/piece_file.h"
#include "libtrace/record/recorder.h"

#include <errno.h>

/* Finished slices are held back up to this size, so that a short run writes none. */
#define HELD_BYTES ((size_t)128 * 1024)
/* The events after a checkpoint have at least this many times its words. */
#define EVENTS_TO_CHECKPOINT 4
/* On a full disk, N.spool gives up at most this much for the first checkpoint. */
#define FIRST_CUT_BYTES ((uint64_t)1 << 20)
/* The file of windows is rewritten without the dropped ones when it has this many. */
#define MOST_WINDOWS (SCHEDULE_WINDOWS + SCHEDULE_WINDOWS / 4)

struct long_stream {
    struct windows cutter;
    struct piece_file totals, windows, tail;
    piece_buffer slices; /* those that are finished, and not yet in their file */
    piece_buffer piece;  /* the one that is being written */
    bool is_cut, is_out_of_memory;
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
    struct long_stream *state = context;

    state->is_out_of_memory |=
        !piece_buffer_add(&state->slices, &(struct piece){.words = slice.count}, NULL, slice.items);
}

static int write_piece(struct long_stream *state, struct piece_file *file, const struct piece *head,
                       const uint64_t *state_words, const uint64_t *words)
{
    state->piece.count = 0;
    return piece_buffer_add(&state->piece, head, state_words, words)
               ? piece_file_append(file, &state->piece)
               : -ENOMEM;
}

static bool is_kept_window(void *context, const struct piece *head)
{
    struct long_stream *state = context;
    bool is_kept = schedule_keeps_window(head->window, state->last_window);

    state->window_count += is_kept && head->state_words > 0;
    state->window_words += is_kept ? head->words : 0;
    return is_kept;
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
                piece_file_filter(&state->windows, &state->piece, is_kept_window, state) != 0;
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
    struct sums_owner owner = detail_sums_owner();

    if (state == NULL)
        return NULL;
    owner.take_slice = take_slice;
    owner.context = state;
    owner.counters = &stream->header->counters;
    state->cutter =
        (struct windows){sums_new(&owner), owner.schedule, keep_window, state, .edge = 0};
    state->totals = (struct piece_file){stream->number, PIECES_TOTALS, 0};
    state->windows = (struct piece_file){stream->number, PIECES_WINDOWS, 0};
    if (state->cutter.sums == NULL) {
        long_stream_free(state);
        return NULL;
    }
    if (stream->number == 0)
        sums_begin_program(state->cutter.sums, recorder.header->first.ticks,
                           recorder.header->began_paused);
    return state;
}

void long_stream_free(struct long_stream *state)
{
    if (state == NULL)
        return;
    sums_free(state->cutter.sums);
    PAGES_FREE(state->slices);
    PAGES_FREE(state->piece);
    pages_free(state, sizeof *state);
}

bool long_stream_is_cut(const struct long_stream *state)
{
    return state != NULL && state->is_cut;
}

static int write_slices(struct long_stream *state)
{
    int error = state->slices.count > 0 ? piece_file_append(&state->totals, &state->slices) : 0;

    state->slices.count = error == 0 ? 0 : state->slices.count;
    return error;
}

/* The other half stays whole meanwhile, so a death at any point leaves one good checkpoint. */
static int write_checkpoint(struct long_stream *state, const struct stream *stream)
{
    unsigned half = state->is_cut ? !state->half : 0;
    struct piece_file tail = {stream->number, PIECES_TAIL(half), 0};
    struct sums *sums = state->cutter.sums;
    int error = write_slices(state);
    struct words slice = sums_unfinished(sums), words = sums_state(sums, sums_time(sums));
    struct piece head = {.state_words = words.count,
                         .words = slice.count,
                         .first_word = stream->header->spooled,
                         .begin = sums_time(sums),
                         .totals_size = state->totals.size};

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
    state->half_words = 0;
    state->least_words = EVENTS_TO_CHECKPOINT * (words.count + slice.count);
    return 0;
}

static struct words buffered(const struct stream *stream)
{
    return (struct words){stream_word(stream, stream->header->spooled),
                          stream_buffered_words(stream)};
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

int long_stream_sum(struct long_stream *state, const struct stream *stream,
                    const struct detail_plan *plan)
{
    struct words events = buffered(stream);

    windows_add(&state->cutter, &events, plan->window, UINT64_MAX);
    if (state->slices.count * sizeof(uint64_t) > HELD_BYTES)
        write_slices(state);
    if (state->is_out_of_memory || sums_have_failed(state->cutter.sums))
        return -ENOMEM;
    return events.count == 0 ? 0 : -EBADMSG;
}

void long_stream_trim(struct long_stream *state, const struct stream *stream,
                      const struct detail_plan *plan)
{
    uint64_t words = state->is_cut ? state->spool_words : stream->header->spooled;
    uint64_t size = state->is_cut ? state->spool_size : stream->spool_size;
    uint64_t late =
        state->window_words * SCHEDULE_WINDOWS /
        (state->window_count > SCHEDULE_WINDOWS ? state->window_count : SCHEDULE_WINDOWS);
    uint64_t kept = room_for_beginning(state->cutter.schedule, plan->room, late + plan->end);

    /* The beginning keeps a third of the room, whatever the windows seem to take for now. */
    if (!schedule_has_choice(state->cutter.schedule) && kept < plan->room / OTF2_BYTES_PER_WORD / 3)
        kept = plan->room / OTF2_BYTES_PER_WORD / 3;
    size = room_share(size, kept, words);
    if (!state->is_cut && size + FIRST_CUT_BYTES < stream->spool_size)
        size = stream->spool_size - FIRST_CUT_BYTES;
    if (!state->is_cut || size < state->trimmed_size - state->trimmed_size / 16) {
        piece_file_truncate(&(struct piece_file){stream->number, "spool", 0},
                            sizeof *stream->header + size);
        state->trimmed_size = size;
    }
    if (plan->window == 0 && state->windows.size > 0) {
        piece_file_truncate(&state->windows, 0);
        state->window_count = state->window_words = 0;
    }
}
