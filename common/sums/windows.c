#include "common/sums/windows.h"

#include "common/base/compiler.h"

/* The next edge that begins or ends a window, or NULL. Those that the sums have passed without
 * meeting them, as before a thread began, are skipped. */
static const struct schedule_edge *next_edge(struct windows *windows)
{
    const struct schedule *schedule = windows->schedule;

    for (; windows->edge < LOAD(schedule->count); windows->edge++) {
        const struct schedule_edge *edge = &schedule->edges[windows->edge];

        if (edge->kind == EDGE_CHOSEN_BEGIN || edge->kind == EDGE_CHOSEN_END ||
            (schedule_begins_window(schedule, edge) && edge->time >= windows->open.begin))
            return edge;
    }
    return NULL;
}

static void begin_window(struct windows *windows, const struct schedule_edge *edge, uint64_t quota)
{
    uint64_t reached = sums_time(windows->sums), time = edge->time > reached ? edge->time : reached;

    windows->edge++;
    windows->left = edge->kind != EDGE_CHOSEN_END ? quota : 0;
    windows->state = windows->left > 0 ? sums_state(windows->sums, time) : (struct words){0};
    windows->open = (struct piece){.begin = time, .window = edge->position};
}

enum sums_stop windows_add(struct windows *windows, struct words *words, uint64_t quota,
                           uint64_t until)
{
    if (windows->edge == 0)
        windows->open.begin = sums_time(windows->sums);
    for (;;) {
        const struct schedule_edge *edge = next_edge(windows);
        bool stops_at_edge = edge != NULL && edge->time < until;
        struct words before = *words;
        enum sums_stop why = sums_add(windows->sums, words, windows->left ?: SIZE_MAX,
                                      stops_at_edge ? edge->time : until);
        bool is_at_edge = why == SUMS_REACHED_TIME && stops_at_edge;
        struct piece *open = &windows->open;

        open->first_word = windows->next_word;
        open->words = before.count - words->count;
        open->state_words = windows->state.count;
        open->end = is_at_edge ? edge->time : sums_time(windows->sums);
        open->end = open->end > open->begin ? open->end : open->begin;
        windows->next_word += open->words;
        if (windows->left > 0)
            windows->keep(windows->context, open, windows->state.items, before.items);
        windows->left -= open->words < windows->left ? open->words : windows->left;
        windows->state.count = 0;
        if (is_at_edge)
            begin_window(windows, edge, quota);
        else if (why != SUMS_HAS_ENOUGH)
            return why;
    }
}
