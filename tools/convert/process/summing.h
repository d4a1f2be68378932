/* Sums a process whose events exceed their room, and picks the events that its archive keeps.
 *
 * The recorder has done most of that for the streams that it has cut. This goes on from their
 * checkpoints with the same code (common/sums/), and does all of it for the other streams. */
#ifndef TPROF_CONVERT_SUMMING_H
#define TPROF_CONVERT_SUMMING_H
#include "common/sums/rows.h"
#include "tools/convert/process/tail.h"

struct process_converter;

/* One stream of the process. The members after `tail` are set only if the process is summed. */
struct stream_plan {
    uint32_t stream;
    struct tail *tail; /* NULL unless the recorder has cut it */
    struct spool_stream header;

    bool is_whole;                /* it is so small that the archive keeps all its events */
    uint64_t room;                /* for its single events, in bytes */
    piece_list slices;            /* as the schedule ended them */
    piece_list whole;             /* one slice for its whole life */
    piece_list kept;              /* the pieces of its windows, and last one piece with its end */
    uint64_t first, last, paused; /* the times of its first and last event; its ticks in pauses */
    ARRAY(struct totals_stretch) stretches; /* what the archive has got of it */
};

/* Copies the tails of the streams, and moves the process's end past their checkpoints. */
void summing_read_tails(struct process_converter *converter);

/* Decides whether the process is summed, and if so sums each stream. The definitions must have been
 * read, and the families begun. */
void summing_run(struct process_converter *converter);

/* The words that each of a stream's windows may have. */
uint64_t summing_window_words(const struct process_converter *converter,
                              const struct stream_plan *plan);

/* Lets the families give the slice the ids of the archive's events, and adds it to `list`. */
void summing_add_slice(struct process_converter *converter, piece_list *list, word_array *slice);

void summing_free(struct process_converter *converter);

/* How many words all of a stream's events had. */
uint64_t summing_words(const struct stream_plan *plan);

#endif
