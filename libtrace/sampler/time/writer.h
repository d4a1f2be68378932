/* Writing a thread's samples to its stream (common/format/samples.h). */
#ifndef TPROF_SAMPLER_TIME_WRITER_H
#define TPROF_SAMPLER_TIME_WRITER_H
#include "common/format/samples.h"
#include "libtrace/adapter.h"

/* A stack without its state. */
struct place {
    size_t frames; /* how many of the words are frames */
    size_t depth;  /* of the frames and the marks */
    uint64_t words[SAMPLES_MAX_DEPTH];
};

/* The time for which a sample stands, in the recorder's ticks. */
struct span {
    uint64_t from, to;
};

/* It starts as zeros. */
struct sample_writer {
    struct tprof_thread *stream;
    uint64_t period_ns;
    struct place previous; /* its words go on with the state */
    struct {
        struct samples_stack head;
        uint64_t words[SAMPLES_MAX_DEPTH];
    } record;
};

/* Opens this thread's stream of samples, of which none will be earlier than `time`. */
bool writer_open(struct sample_writer *writer, struct samples_clock clock, uint64_t time);

/* Many periods are written in pieces, so that a view of a part of their span gets its share. */
void writer_add(struct sample_writer *writer, const struct place *place, enum samples_state state,
                uint64_t periods, struct span span);

#endif
