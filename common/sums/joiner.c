#include "common/sums/joiner.h"

#include "common/base/compiler.h"
#include "common/base/pages.h"

void joiner_start(struct joiner *joiner, const struct schedule *schedule, uint64_t step)
{
    *joiner = (struct joiner){.schedule = schedule, .step = step};
    rows_start(&joiner->rows);
}

void joiner_free(struct joiner *joiner)
{
    rows_free(&joiner->rows);
    PAGES_FREE(joiner->words);
}

bool joiner_is_full(const struct joiner *joiner, const struct totals_slice *next)
{
    return joiner->until > 0 && next->begin >= joiner->until;
}

static uint64_t kept_edge_after(struct joiner *joiner, uint64_t time)
{
    for (; joiner->edge < LOAD(joiner->schedule->count); joiner->edge++) {
        const struct schedule_edge *edge = &joiner->schedule->edges[joiner->edge];

        if (edge->time > time && joiner_keeps_edge(edge, joiner->step))
            return edge->time;
    }
    return UINT64_MAX;
}

bool joiner_add(struct joiner *joiner, const struct totals_slice *slice)
{
    struct totals_slice *head = &joiner->head;

    if (joiner->until == 0) {
        *head = (struct totals_slice){.begin = slice->begin, .step = joiner->step};
        joiner->until = kept_edge_after(joiner, slice->begin);
    }
    head->end = slice->end > head->begin ? slice->end : head->begin;
    head->step = slice->step > head->step ? slice->step : head->step;
    return rows_add_slice(&joiner->rows, slice);
}

bool joiner_take(struct joiner *joiner)
{
    bool has_slice = joiner->until > 0 && !joiner->rows.has_failed &&
                     rows_write(&joiner->rows, joiner->head, &joiner->words);

    if (has_slice)
        rows_clear(&joiner->rows);
    joiner->until = 0;
    return has_slice;
}
