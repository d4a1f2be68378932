#include "libtrace/sampler/time/writer.h"

#include "common/base/bounds.h"

#define LEAST_PIECE_NS 10000000
#define MAX_PIECES 256

bool writer_open(struct sample_writer *writer, struct samples_clock clock, uint64_t time)
{
    struct tprof_thread *thread = tprof_thread_to_sample();

    writer->stream = thread != NULL ? tprof_samples_of(thread) : NULL;
    if (writer->stream == NULL)
        return false;
    writer->period_ns = clock.period_ns;
    tprof_stamp_at(writer->stream, time);
    tprof_record(writer->stream, SAMPLES_CLOCK, &clock, sizeof clock);
    return true;
}

/* Makes this the previous stack, and puts the words that have changed into the record. Returns how
 * many have not. */
static size_t replace_previous(struct sample_writer *writer, const struct place *place,
                               enum samples_state state)
{
    struct place *previous = &writer->previous;
    size_t comparable = previous->depth > 0 ? previous->depth + 1 : 0, kept = 0;

    for (size_t i = 0; i <= place->depth; i++) {
        uint64_t word = i < place->depth ? place->words[i] : samples_mark(MARK_STATE, state);

        if (i == kept && i < comparable && previous->words[i] == word)
            kept++;
        else
            writer->record.words[i - kept] = previous->words[i] = word;
    }
    previous->frames = place->frames;
    previous->depth = place->depth;
    return kept;
}

static uint64_t count_pieces(const struct sample_writer *writer, uint64_t periods, struct span span)
{
    uint64_t fitting = least_of(periods * writer->period_ns / LEAST_PIECE_NS, periods);

    return span.from < span.to ? most_of(least_of(fitting, MAX_PIECES), 1) : 1;
}

/* Each piece has the time of its middle. */
void writer_add(struct sample_writer *writer, const struct place *place, enum samples_state state,
                uint64_t periods, struct span span)
{
    if (periods == 0)
        return;

    uint64_t pieces = count_pieces(writer, periods, span);
    uint64_t length = span.to - least_of(span.to, span.from);
    size_t kept = replace_previous(writer, place, state), all = place->depth + 1;

    for (uint64_t i = 0; i < pieces; i++, kept = all) {
        uint64_t share = periods * (i + 1) / pieces - periods * i / pieces;

        writer->record.head = samples_stack_of(share, (uint16_t)kept);
        tprof_stamp_at(writer->stream, span.to - length / (2 * pieces) * (2 * (pieces - i) - 1));
        tprof_record(writer->stream, SAMPLES_STACK, &writer->record,
                     sizeof writer->record.head + (all - kept) * sizeof(uint64_t));
    }
}
