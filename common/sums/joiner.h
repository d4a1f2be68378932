/* Joins a stream's short slices into longer ones, which end at the marks and at the multiples of
 * `step` positions. */
#ifndef TPROF_SUMS_JOINER_H
#define TPROF_SUMS_JOINER_H
#include "common/sums/rows.h"
#include "common/sums/sums.h"

struct joiner {
    const struct schedule *schedule;
    uint64_t step;
    struct rows rows;
    word_array words;
    struct totals_slice head; /* of the slice that is being made */
    uint64_t until;           /* its edge, or 0 while it is empty */
    uint32_t edge;
};

static inline bool joiner_keeps_edge(const struct schedule_edge *edge, uint64_t step)
{
    return edge->kind != EDGE_SLICE || edge->position % step == 0;
}

/* If memory runs out, here or later, `rows.has_failed` is set and no slice comes out. */
void joiner_start(struct joiner *joiner, const struct schedule *schedule, uint64_t step);
void joiner_free(struct joiner *joiner);

/* Whether the slice that is being made must be taken before `next` is added. */
bool joiner_is_full(const struct joiner *joiner, const struct totals_slice *next);

/* Returns false if the slice is damaged. */
bool joiner_add(struct joiner *joiner, const struct totals_slice *slice);

/* Ends the slice that is being made, and leaves it in `words`. Returns false if there is none. */
bool joiner_take(struct joiner *joiner);

#endif
