/* Plays slices of totals to the analyses as if they were events. Each call path is entered once,
 * with its children first and its own time last, so the times are made up but their sums are true.
 */
#ifndef TPROF_READER_REPLAY_H
#define TPROF_READER_REPLAY_H
#include "tools/tprof/reader/stream.h"
#include "tools/tprof/reader/totals.h"

/* A row of the slice that is being played. */
struct replay_node {
    struct totals_row row;
    uint32_t child, sibling; /* or 0 */
    uint32_t region;         /* of a call */
    double share;            /* the part of its sums that is in the view */
    bool is_played;          /* it or a row below it has a share */
    struct call_sums sums;
};

/* Set the first two members. */
struct replay {
    struct stream *stream;
    const struct summed_location *summed;
    uint64_t ticks; /* on the process's own clock */
    ARRAY(struct replay_node) nodes;
    struct map remainder_of;  /* by a row's kind and id */
    ARRAY(double) remainders; /* of the counts that were rounded to a phase's share */
};

/* Plays what the view has of a whole slice. Returns false if that is damaged. */
bool replay_slice(struct replay *replay, const struct totals_slice *slice);
void replay_free(struct replay *replay);

#endif
