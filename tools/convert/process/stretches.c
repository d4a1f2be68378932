#include "tools/convert/process/stretches.h"

#include "common/base/bounds.h"
#include "common/base/sort.h"
#include "common/sums/windows.h"
#include "tools/convert/attributes.h"
#include "tools/convert/families/family.h"

#include <stdlib.h>

/* A gap costs the exit and the entry of each open call, about a quarter of the state's words. */
#define STATE_WORDS_PER_WORD 4
/* Windows of this many bytes are kept whatever the room. */
#define LEAST_LATE_BYTES (UINT64_C(2) << 20)

struct stretch_writer {
    struct process_converter *converter;
    struct timeline *timeline;
    struct stream_plan *plan;
    struct unpacked unpacked;
    uint64_t quota;  /* the words of one window */
    uint64_t window; /* the position of the latest */
    uint64_t left;   /* the words that it may still take */
};

static bool is_end(const struct piece *piece)
{
    return piece->end == UINT64_MAX;
}

/* How many of a piece's words are kept. The pieces must come in order. */
static uint64_t take_quota(struct stretch_writer *writer, const struct piece *piece)
{
    if (is_end(piece))
        return piece->words;
    if (piece->window != writer->window)
        writer->left = writer->quota;
    writer->window = piece->window;

    uint64_t words = piece->words < writer->left ? piece->words : writer->left;

    writer->left -= words;
    return words;
}

static struct stretch_writer writer_for(struct process_converter *converter,
                                        struct stream_plan *plan)
{
    return (struct stretch_writer){converter, NULL, plan,
                                   .quota = summing_window_words(converter, plan),
                                   .window = UINT64_MAX};
}

static uint64_t words_of_gap(const struct piece *piece)
{
    return piece->state_words / STATE_WORDS_PER_WORD;
}

/* Those of the windows and the end. */
static uint64_t late_words(struct stretch_writer writer)
{
    uint64_t words = 0;

    EACH_PIECE (piece, writer.plan->kept)
        words += take_quota(&writer, piece) + words_of_gap(piece);
    return words;
}

static uint64_t late_bytes(struct process_converter *converter)
{
    uint64_t words = 0;

    EACH (plan, converter->streams)
        words += plan->is_whole ? 0 : late_words(writer_for(converter, plan));
    return words * LATE_BYTES_PER_WORD;
}

static void keep_windows_at(struct stream_plan *plan, uint64_t distance)
{
    piece_list kept = {0};

    EACH_PIECE (piece, plan->kept)
        if (is_end(piece) || piece->window % distance == 0)
            pieces_copy(&kept, piece);
    free(plan->kept.items);
    plan->kept = kept;
}

/* The windows that stay are among those of every process that keeps more. */
void stretches_fit_windows(struct process_converter *converter)
{
    const struct schedule *schedule = converter->schedule;
    uint64_t now = schedule->edges[schedule->count - 1].position;
    uint64_t room = most_of(schedule->detail.room, LEAST_LATE_BYTES);

    if (schedule_has_choice(schedule))
        return;
    for (uint64_t distance = 2 * schedule_step(now);
         distance <= now && late_bytes(converter) > room; distance *= 2)
        EACH (plan, converter->streams)
            keep_windows_at(plan, distance);
}

/* The beginning has the room that the totals and the other stretches leave. It gains the room of
 * each window that lies within it. */
static uint64_t words_of_beginning(struct stretch_writer writer)
{
    const struct stream_plan *plan = writer.plan;
    const struct schedule *schedule = writer.converter->schedule;
    uint64_t totals = (plan->whole.count + plan->slices.count) * sizeof(uint64_t);
    uint64_t room = plan->room - (totals < plan->room / 4 ? totals : plan->room / 4);
    uint64_t late = late_words(writer);

    EACH_PIECE (piece, plan->kept) {
        uint64_t words = take_quota(&writer, piece), rest = late - words - words_of_gap(piece);

        if (piece->first_word + words > room_for_beginning(schedule, room, rest))
            break;
        late = rest;
    }

    uint64_t words = room_for_beginning(schedule, room, late);
    uint64_t most = plan->tail != NULL ? tail_checkpoint(plan->tail)->first_word : UINT64_MAX;

    return words < most ? words : most;
}

static struct totals_stretch *last_stretch(const struct stream_plan *plan)
{
    return &plan->stretches.items[plan->stretches.count - 1];
}

static void reach(const struct stretch_writer *writer, uint64_t time)
{
    struct totals_stretch *stretch = last_stretch(writer->plan);

    time = time > writer->timeline->time ? time : writer->timeline->time;
    stretch->end = time > stretch->end ? time : stretch->end;
}

/* samples.otf2 has no events but samples. */
static void write_measurement(const struct stretch_writer *writer, OTF2_MeasurementMode mode)
{
    struct timeline *timeline = writer->timeline;

    OTF2_AttributeList_RemoveAllAttributes(timeline->attributes);
    timeline->has_attributes = false;
    if (writer->plan->header.kind == SPOOL_SAMPLES)
        return;
    OTF2_AttributeList_AddUint64(timeline->attributes, SUMMED_ATTRIBUTE, 1);
    OTF2_EvtWriter_MeasurementOnOff(timeline->writer, timeline->attributes, timeline->time, mode);
}

static void write_gap(struct stretch_writer *writer, uint64_t end)
{
    struct process_converter *converter = writer->converter;
    struct timeline *timeline = writer->timeline;
    uint64_t begin = last_stretch(writer->plan)->end;

    begin = begin < end ? begin : end;
    timeline->time = begin > timeline->time ? begin : timeline->time;
    for (int i = 0; i < TPROF_FAMILIES; i++)
        if (families[i] != NULL && families[i]->convert_gap != NULL)
            families[i]->convert_gap(converter->states[i], timeline);
    OTF2_AttributeList_RemoveAllAttributes(timeline->attributes);
    timeline->has_attributes = false;
    timeline_close_to(timeline, timeline_lasting_scopes(timeline));
    write_measurement(writer, OTF2_MEASUREMENT_OFF);
    last_stretch(writer->plan)->end = timeline->time;
    timeline->time = end > timeline->time ? end : timeline->time;
    write_measurement(writer, OTF2_MEASUREMENT_ON);
    *ARRAY_ADD(writer->plan->stretches) = (struct totals_stretch){timeline->time, timeline->time};
    timeline->calls = 1;
    timeline->is_after_gap = true;
}

static void write_piece(struct stretch_writer *writer, const struct piece *piece)
{
    struct process_converter *converter = writer->converter;
    struct timeline *timeline = writer->timeline;
    struct words *state = &writer->unpacked.state, *words = &writer->unpacked.words;
    uint64_t kept_end = piece->first_word + take_quota(writer, piece);
    bool follows_gap = piece->first_word > timeline->next_word;

    if (kept_end < timeline->next_word && !is_end(piece))
        return;
    if (follows_gap && !is_end(piece) &&
        (piece->state_words == 0 || piece->begin >= converter->end_time ||
         (kept_end == piece->first_word && (piece->words > 0 || piece->begin == piece->end))))
        return;
    pieces_unpack(piece, &writer->unpacked);
    if (follows_gap) {
        write_gap(writer, piece->begin < converter->end_time ? piece->begin : converter->end_time);
        events_convert(converter, timeline, state, SIZE_MAX);
        timeline->next_word = piece->first_word;
    }

    uint64_t known = timeline->next_word - piece->first_word;

    known = known < words->count ? known : words->count;
    *words = (struct words){words->items + known, words->count - known};
    if (kept_end > timeline->next_word)
        events_convert(converter, timeline, words, kept_end - timeline->next_word);
    reach(writer, words->count == 0 || is_end(piece) ? piece->end : 0);
}

void stretches_write(struct process_converter *converter, struct timeline *timeline,
                     struct stream_plan *plan, struct stream_reader *reader)
{
    struct stretch_writer writer = writer_for(converter, plan);

    writer.timeline = timeline;
    *ARRAY_ADD(plan->stretches) = (struct totals_stretch){0};
    /* N.spool may have been shortened at any byte, so its end is no damage. */
    if (reader != NULL)
        events_convert_stream(converter, timeline, reader, words_of_beginning(writer));
    reach(&writer, plan->first);
    EACH_PIECE (piece, plan->kept)
        write_piece(&writer, piece);
    free(writer.unpacked.memory.items);
}
