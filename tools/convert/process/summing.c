#include "tools/convert/process/summing.h"

#include "common/base/pages.h"
#include "common/base/sort.h"
#include "common/format/clock.h"
#include "common/sums/windows.h"
#include "tools/convert/failure.h"
#include "tools/convert/families/family.h"
#include "tools/convert/process/event_file.h"
#include "tools/convert/process/stream_reader.h"

#include <stdlib.h>
#include <string.h>

/* A stream with a tiny share of the room still gets this many words of each window and its end. */
#define LEAST_WORDS 64
/* The last events of a thread that died say where it was, so they are kept whatever the room. */
#define LAST_WORDS 8

struct stream_summer {
    struct process_converter *converter;
    struct stream_plan *plan;
    struct windows cutter;
    struct rows whole;
    struct totals_slice life;
    uint64_t end_from;   /* the stream's end has the words from this one on */
    struct unpacked end; /* its state, and then its words so far */
    struct piece end_head;
    bool is_in_end;
};

void summing_read_tails(struct process_converter *converter)
{
    struct spool_process *header = &converter->conversion.header;

    EACH (plan, converter->streams) {
        plan->tail = tail_read(&converter->files, plan->stream);

        uint64_t reached = plan->tail != NULL ? tail_checkpoint(plan->tail)->begin : 0;

        if (reached > converter->end_time && reached - header->first.ticks <= MAX_RUN_TICKS)
            converter->end_time = reached;
    }
    if (header->end_time < converter->end_time)
        header->end_time = converter->end_time;
}

/* The recorder has stored the edges up to its last flush. */
static void read_schedule(struct process_converter *converter)
{
    const struct spool_process *header = &converter->conversion.header;
    struct schedule *schedule = converter->schedule = xcalloc(1, sizeof *schedule);
    struct spool_detail detail = {.room = SPOOL_ALL_DETAIL};
    struct record record;

    for (size_t cursor = 0; records_next(&converter->conversion.digest, &cursor, &record);)
        if (record.kind == SPOOL_DETAIL && record.size >= sizeof detail)
            detail = *RECORD_AS(&record, struct spool_detail);
    schedule_start(schedule, &detail, &header->first);
    for (size_t cursor = 0; records_next(&converter->conversion.digest, &cursor, &record);) {
        const struct spool_throttled *throttled = RECORD_AS(&record, struct spool_throttled);

        if (record.kind == SPOOL_EDGE && record.size >= sizeof(struct schedule_edge))
            schedule_restore(schedule, record.data);
        if (record.kind == SPOOL_THROTTLED && throttled != NULL)
            converter->throttled =
                xmemdup(&(struct throttled_list){converter->throttled, *throttled},
                        sizeof(struct throttled_list));
    }
    schedule_extend(schedule, &header->last, converter->end_time);
}

uint64_t summing_words(const struct stream_plan *plan)
{
    return plan->tail != NULL ? tail_checkpoint(plan->tail)->first_word + plan->tail->events.count
                              : plan->header.written;
}

/* Small streams are kept whole. The others share the rest of the room by their sizes, so that their
 * windows last about equally long. Returns whether any is not whole. */
static bool divide_room(struct process_converter *converter)
{
    uint64_t room = converter->schedule->detail.room, all_words = 0;
    uint64_t small = room / 4 / converter->streams.count / OTF2_BYTES_PER_WORD;
    bool has_choice = schedule_has_choice(converter->schedule), is_cut = has_choice;

    EACH (plan, converter->streams) {
        all_words +=
            summing_words(plan) < MAX_RUN_TICKS / SPOOL_MAX_STREAMS ? summing_words(plan) : 0;
        is_cut |= plan->tail != NULL;
    }
    if (!is_cut && (room == SPOOL_ALL_DETAIL || all_words <= room / OTF2_BYTES_PER_WORD))
        return false;
    EACH (plan, converter->streams) {
        plan->is_whole = plan->tail == NULL && summing_words(plan) <= (has_choice ? 0 : small);
        room -= plan->is_whole ? summing_words(plan) * OTF2_BYTES_PER_WORD : 0;
        all_words -= plan->is_whole ? summing_words(plan) : 0;
    }
    EACH (plan, converter->streams)
        plan->room = room_share(room, summing_words(plan), all_words);
    return true;
}

static void take_slice(void *context, struct words words)
{
    struct stream_summer *summer = context;
    const struct totals_slice *slice = (const void *)words.items;

    if (!totals_slice_is_whole(slice, words.count) || !rows_add_slice(&summer->whole, slice)) {
        note_damage(summer->converter,
                    summer->life.end ?: summer->converter->conversion.header.first.ticks);
        return;
    }
    if (summer->plan->slices.count == 0)
        summer->life.begin = slice->begin;
    summer->life.end = slice->end;
    summer->life.step = slice->step > summer->life.step ? slice->step : summer->life.step;
    pieces_add(&summer->plan->slices, &(struct piece){.words = words.count}, NULL, words.items);
}

static void keep_window(void *context, const struct piece *head, const uint64_t *state,
                        const uint64_t *words)
{
    struct stream_summer *summer = context;
    const struct schedule *schedule = summer->converter->schedule;

    if (schedule_has_choice(schedule) ||
        schedule_keeps_window(head->window, schedule->edges[schedule->count - 1].position))
        pieces_add(&summer->plan->kept, head, state, words);
}

static void add_to_end(struct stream_summer *summer, struct words words)
{
    __typeof__(summer->end.memory) *all = &summer->end.memory;

    if (words.count > 0)
        memcpy(ARRAY_RESERVE(*all, all->count + words.count) + all->count, words.items,
               words.count * sizeof *words.items);
    all->count += words.count;
}

static void begin_end(struct stream_summer *summer)
{
    struct sums *sums = summer->cutter.sums;
    struct words state = sums_state(sums, sums_time(sums));

    summer->is_in_end = true;
    summer->end_head = (struct piece){.state_words = state.count,
                                      .first_word = summer->cutter.next_word,
                                      .begin = sums_time(sums),
                                      .end = UINT64_MAX};
    add_to_end(summer, state);
}

uint64_t summing_window_words(const struct process_converter *converter,
                              const struct stream_plan *plan)
{
    return converter->schedule->detail.room > 0
               ? room_for_window(converter->schedule, plan->room) + LEAST_WORDS
               : 0;
}

static enum sums_stop sum_words(struct stream_summer *summer, struct words *words)
{
    uint64_t until = summer->converter->end_time;

    if (!summer->is_in_end) {
        uint64_t wanted = summer->end_from - summer->cutter.next_word;
        struct words part = {words->items, wanted < words->count ? wanted : words->count};
        size_t rest = words->count - part.count;
        enum sums_stop why = windows_add(
            &summer->cutter, &part, summing_window_words(summer->converter, summer->plan), until);

        *words = (struct words){part.items, part.count + rest};
        if (why != SUMS_OUT_OF_WORDS || rest == 0)
            return why;
        begin_end(summer);
    }

    struct words before = *words;
    enum sums_stop why = sums_add(summer->cutter.sums, words, SIZE_MAX, until);

    add_to_end(summer, (struct words){before.items, before.count - words->count});
    return why;
}

/* Each of these two returns false if the stream is damaged. */
static bool sum_whole_stream(struct stream_summer *summer)
{
    enum sums_stop why = SUMS_OUT_OF_WORDS;
    struct stream_reader reader;

    if (!stream_reader_open(&reader, &summer->converter->files, summer->plan->stream))
        return true;
    while (why == SUMS_OUT_OF_WORDS && stream_reader_refill(&reader))
        why = sum_words(summer, &reader.words);
    stream_reader_close(&reader);
    return why == SUMS_REACHED_TIME ||
           (why == SUMS_OUT_OF_WORDS && !reader.is_cut && reader.words.count == 0);
}

static bool sum_from_checkpoint(struct stream_summer *summer)
{
    const char *folder = summer->converter->files.folder;
    struct stream_plan *plan = summer->plan;
    const struct piece *checkpoint = tail_checkpoint(plan->tail);
    piece_list slices = pieces_read(folder, plan->stream, PIECES_TOTALS);
    piece_list windows = pieces_read(folder, plan->stream, PIECES_WINDOWS);
    struct words events = {plan->tail->events.items, plan->tail->events.count};
    struct unpacked unpacked = {0};
    uint64_t taken = 0;

    EACH_PIECE (piece, slices) {
        if (piece->slices > checkpoint->slices || !pieces_unpack(piece, &unpacked))
            break;
        take_slice(summer, unpacked.words);
        taken = piece->slices;
    }
    EACH_PIECE (piece, windows)
        if (piece->first_word < checkpoint->first_word && pieces_unpack(piece, &unpacked))
            keep_window(summer, piece, unpacked.state.items, unpacked.words.items);

    bool is_whole = taken == checkpoint->slices && pieces_unpack(checkpoint, &unpacked);

    if (is_whole && unpacked.words.count > 0)
        take_slice(summer, unpacked.words);
    if (is_whole)
        sums_restore(summer->cutter.sums, unpacked.state);
    summer->cutter.next_word = checkpoint->first_word;
    summer->end_from =
        summer->end_from > checkpoint->first_word ? summer->end_from : checkpoint->first_word;

    enum sums_stop why = is_whole ? sum_words(summer, &events) : SUMS_DAMAGED;

    free(slices.items);
    free(windows.items);
    free(unpacked.memory.items);
    return why == SUMS_REACHED_TIME ||
           (why == SUMS_OUT_OF_WORDS && events.count == 0 && !plan->tail->is_damaged);
}

/* Ends the sums as event_file.c ends a timeline. */
static void finish_sums(struct stream_summer *summer)
{
    struct process_converter *converter = summer->converter;
    const struct spool_stream *header = &summer->plan->header;
    struct sums *sums = summer->cutter.sums;
    uint64_t end = end_of_stream(converter, header);

    if (is_cut_short(converter, header) && header->pending_since >= sums_time(sums) &&
        header->pending_since < end && header->pending_since != 0)
        sums_enter(sums, header->pending_region, header->pending_since);
    for (int i = 0; i < TPROF_FAMILIES; i++)
        if (families[i] != NULL && families[i]->convert_sums_end != NULL)
            families[i]->convert_sums_end(converter->states[i], sums, summer->plan->stream);
    sums_finish(sums, sums_has_open_call(sums) ? end : sums_time(sums));
}

static void keep_whole_life(struct stream_summer *summer)
{
    struct stream_plan *plan = summer->plan;
    word_array words = {0};

    EACH (row, summer->whole.all)
        plan->paused += row->totals.kind == TOTALS_PAUSE ? row->totals.values.ticks : 0;
    plan->first = summer->life.begin;
    plan->last = plan->stream == 0 && summer->life.end < summer->converter->end_time
                     ? summer->converter->end_time
                     : summer->life.end;
    if (summer->life.step > summer->converter->step)
        summer->converter->step = summer->life.step;
    if (plan->slices.count > 0 && rows_write(&summer->whole, summer->life, &words))
        summing_add_slice(summer->converter, &plan->whole, &words);
    PAGES_FREE(words);
}

static uint64_t words_of_end(const struct process_converter *converter,
                             const struct stream_plan *plan)
{
    if (converter->schedule->detail.room > 0 && !schedule_has_choice(converter->schedule))
        return room_for_end(plan->room) + LEAST_WORDS;
    return is_cut_short(converter, &plan->header) ? LAST_WORDS : 0;
}

static void sum_stream(struct process_converter *converter, struct stream_plan *plan,
                       struct process_rows *rows)
{
    const struct spool_process *header = &converter->conversion.header;
    struct stream_summer summer = {.converter = converter, .plan = plan};
    struct sums *sums = sums_new(&(struct sums_owner){converter->schedule, &converter->throttled,
                                                      take_slice, &summer, &plan->header.counters});
    uint64_t end_words = words_of_end(converter, plan);

    summer.cutter = (struct windows){sums, converter->schedule, keep_window, &summer, .edge = 0};
    summer.end_from = summing_words(plan) > end_words ? summing_words(plan) - end_words : 0;
    if (rows_start(&summer.whole) && sums != NULL) {
        sums_count_rows_in(sums, rows);
        if (plan->stream == 0 &&
            (plan->tail == NULL || tail_checkpoint(plan->tail)->state_words == 0))
            sums_begin_program(sums, header->first.ticks, header->began_paused);
        if (!(plan->tail != NULL ? sum_from_checkpoint : sum_whole_stream)(&summer))
            note_damage(converter, sums_time(sums) ?: summer.life.end ?: header->first.ticks);
        if (!summer.is_in_end)
            begin_end(&summer);
        summer.end_head.words = summer.end.memory.count - summer.end_head.state_words;
        ARRAY_RESERVE(summer.end.memory, 1);
        pieces_add(&plan->kept, &summer.end_head, summer.end.memory.items,
                   summer.end.memory.items + summer.end_head.state_words);
        finish_sums(&summer);
        keep_whole_life(&summer);
    }
    if (sums == NULL || sums_have_failed(sums) || summer.whole.has_failed)
        failure_note("there is no memory for the totals of %s", converter->files.folder);
    rows_free(&summer.whole);
    sums_free(sums);
    free(summer.end.memory.items);
}

void summing_add_slice(struct process_converter *converter, piece_list *list, word_array *slice)
{
    for (int i = 0; i < TPROF_FAMILIES; i++)
        if (families[i] != NULL && families[i]->convert_slice != NULL)
            families[i]->convert_slice(converter->states[i], (struct totals_slice *)slice->items);
    pieces_add(list, &(struct piece){.words = slice->count}, NULL, slice->items);
}

static void read_header(const struct process_converter *converter, struct stream_plan *plan)
{
    struct stream_reader reader;

    if (plan->tail != NULL) {
        plan->header = plan->tail->header;
    } else if (stream_reader_open(&reader, &converter->files, plan->stream)) {
        plan->header = reader.header;
        stream_reader_close(&reader);
    }
}

void summing_run(struct process_converter *converter)
{
    struct process_rows rows = {0};

    read_schedule(converter);
    EACH (plan, converter->streams)
        read_header(converter, plan);
    converter->conversion.is_summed = divide_room(converter);
    converter->step =
        schedule_step(converter->schedule->edges[converter->schedule->count - 1].position);
    EACH (plan, converter->streams)
        if (converter->conversion.is_summed && !failure_is_noted())
            sum_stream(converter, plan, &rows);
}

void summing_free(struct process_converter *converter)
{
    EACH (plan, converter->streams) {
        tail_free(plan->tail);
        free(plan->slices.items);
        free(plan->whole.items);
        free(plan->kept.items);
        free(plan->stretches.items);
    }
    for (const struct throttled_list *next; converter->throttled != NULL;
         converter->throttled = next) {
        next = converter->throttled->next;
        free((void *)converter->throttled);
    }
    free(converter->streams.items);
    free(converter->schedule);
}
