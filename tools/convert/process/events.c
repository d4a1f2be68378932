#include "tools/convert/process/events.h"

#include "tools/convert/families/family.h"
#include "tools/convert/process/core_records.h"

static void convert_record(struct process_converter *converter, struct timeline *timeline,
                           const struct record *record)
{
    unsigned number = TPROF_FAMILY_OF(record->kind);
    const struct family *family = number < TPROF_FAMILIES ? families[number] : NULL;

    if (number == TPROF_FAMILY_CORE)
        core_convert_record(timeline, record);
    else if (family != NULL && family->convert_record != NULL)
        family->convert_record(converter->states[number], timeline, record);
}

enum sums_stop events_convert(struct process_converter *converter, struct timeline *timeline,
                              struct words *words, size_t enough)
{
    const uint64_t *word = words->items, *end = word + words->count;
    const uint64_t *stop = enough < words->count ? word + enough : end;
    uint64_t time = timeline->stream_time;
    enum sums_stop why = SUMS_OUT_OF_WORDS;

    for (size_t length; word < stop; word += length) {
        uint32_t code = (uint32_t)*word, type = SPOOL_TYPE_OF(code);

        length = type == SPOOL_RECORD ? 1 + SPOOL_WORDS_OF(code) : 1;
        if (type == 0 || length > 1 + SPOOL_WORDS(TPROF_MAX_PAYLOAD))
            why = SUMS_DAMAGED;
        if (why == SUMS_DAMAGED || length > (size_t)(end - word))
            break;
        time = code == SPOOL_RECORD_CODE(SPOOL_TIME, 1) ? word[1] : time + (*word >> 32);
        if (time > converter->end_time) {
            bool is_possible = time <= converter->conversion.header.first.ticks + MAX_RUN_TICKS;

            why = is_possible ? SUMS_REACHED_TIME : SUMS_DAMAGED;
            break;
        }
        if (converter->regions.has_throttled)
            timeline_close_throttled(timeline, time);
        if (timeline->time < time)
            timeline->time = time;
        timeline->last_fold = code == SPOOL_RECORD_CODE(SPOOL_FOLD, 3) ? (uint32_t)word[1] : 0;
        if (type == SPOOL_ENTER)
            timeline_enter(timeline, SPOOL_REGION_OF(code));
        else if (type == SPOOL_LEAVE)
            timeline_leave(timeline, SPOOL_REGION_OF(code));
        else
            convert_record(
                converter, timeline,
                &(struct record){SPOOL_KIND_OF(code), (length - 1) * sizeof *word, word + 1});
    }
    timeline->stream_time = time;
    timeline->next_word += (size_t)(word - words->items);
    if (why == SUMS_OUT_OF_WORDS && (size_t)(word - words->items) >= enough)
        why = SUMS_HAS_ENOUGH;
    *words = (struct words){word, (size_t)(end - word)};
    return why;
}

enum sums_stop events_convert_stream(struct process_converter *converter, struct timeline *timeline,
                                     struct stream_reader *reader, size_t enough)
{
    enum sums_stop why = enough > 0 ? SUMS_OUT_OF_WORDS : SUMS_HAS_ENOUGH;

    while (why == SUMS_OUT_OF_WORDS && stream_reader_refill(reader))
        why = events_convert(converter, timeline, &reader->words, enough - timeline->next_word);
    return why == SUMS_OUT_OF_WORDS && (reader->is_cut || reader->words.count > 0) ? SUMS_DAMAGED
                                                                                   : why;
}
