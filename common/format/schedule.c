#include "common/format/schedule.h"

#include "common/base/compiler.h"

#define SLICES_IN_DOUBLING 32
/* Pauses leave this many marks to the other kinds. */
#define RESERVED_MARKS 8

uint64_t schedule_step(uint64_t position)
{
    uint64_t slices = position / SLICES_IN_DOUBLING;

    return slices > 0 ? UINT64_C(1) << (63 - __builtin_clzll(slices)) : 1;
}

/* A host whose wall clock is behind may begin before the run does. */
static uint64_t ns_in_run(const struct schedule *schedule, uint64_t monotonic_ns)
{
    uint64_t wall_ns = schedule->first.wall_ns + (monotonic_ns - schedule->first.monotonic_ns);
    int64_t ns = (int64_t)(wall_ns - schedule->detail.origin_wall_ns);

    return ns > 0 ? (uint64_t)ns : 0;
}

static const struct schedule_edge *last_edge(const struct schedule *schedule)
{
    return &schedule->edges[schedule->count - 1];
}

static void add_edge(struct schedule *schedule, enum schedule_edge_kind kind, uint64_t time,
                     uint64_t position)
{
    time =
        schedule->count > 0 && time < last_edge(schedule)->time ? last_edge(schedule)->time : time;
    schedule->edges[schedule->count] = (struct schedule_edge){time, position, kind};
    schedule->marks += kind > EDGE_SLICE;
    schedule->has_chosen[0] |= kind == EDGE_CHOSEN_BEGIN;
    schedule->has_chosen[1] |= kind == EDGE_CHOSEN_END;
    if (kind == EDGE_SLICE) {
        schedule->known_time = time;
        schedule->known_ns = position * SCHEDULE_POSITION_NS;
    }
    STORE(schedule->count, schedule->count + 1);
}

void schedule_start(struct schedule *schedule, const struct spool_detail *detail,
                    const struct spool_anchor *first)
{
    schedule->count = schedule->marks = 0;
    schedule->has_chosen[0] = schedule->has_chosen[1] = false;
    schedule->detail = *detail;
    schedule->first = *first;
    schedule->known_time = first->ticks;
    schedule->known_ns = ns_in_run(schedule, first->monotonic_ns);

    uint64_t position = schedule->known_ns / SCHEDULE_POSITION_NS;

    add_edge(schedule, EDGE_START, first->ticks, position - position % schedule_step(position));
}

/* The time of the moment `ns` of the run, on the line from the latest known moment to `now`. */
static uint64_t time_at(const struct schedule *schedule, const struct spool_anchor *now,
                        uint64_t ns)
{
    uint64_t now_ns = ns_in_run(schedule, now->monotonic_ns);

    if (ns <= schedule->known_ns)
        return schedule->known_time;
    if (now_ns <= schedule->known_ns || now->ticks <= schedule->known_time)
        return UINT64_MAX;

    unsigned __int128 ticks = (unsigned __int128)(ns - schedule->known_ns) *
                              (now->ticks - schedule->known_time) / (now_ns - schedule->known_ns);

    return ticks >> 62 == 0 ? schedule->known_time + (uint64_t)ticks : UINT64_MAX;
}

void schedule_extend(struct schedule *schedule, const struct spool_anchor *now, uint64_t until)
{
    while (schedule->count < SCHEDULE_MAX_EDGES) {
        uint64_t position = last_edge(schedule)->position,
                 next = position + schedule_step(position);
        uint64_t chosen_ns =
            schedule->has_chosen[0] ? schedule->detail.to_ns : schedule->detail.from_ns;
        bool is_chosen = schedule_has_choice(schedule) && !schedule->has_chosen[1] &&
                         chosen_ns < next * SCHEDULE_POSITION_NS;
        uint64_t time = time_at(schedule, now, is_chosen ? chosen_ns : next * SCHEDULE_POSITION_NS);

        if (time > until)
            return;
        if (is_chosen)
            add_edge(schedule, schedule->has_chosen[0] ? EDGE_CHOSEN_END : EDGE_CHOSEN_BEGIN, time,
                     position);
        else
            add_edge(schedule, EDGE_SLICE, time, next);
    }
}

void schedule_mark(struct schedule *schedule, enum schedule_edge_kind kind, uint64_t time)
{
    bool is_pause = kind == EDGE_PAUSE || kind == EDGE_RESUME;

    if (schedule->count < SCHEDULE_MAX_EDGES &&
        schedule->marks < SCHEDULE_MAX_MARKS - (is_pause ? RESERVED_MARKS : 0))
        add_edge(schedule, kind, time, last_edge(schedule)->position);
}

void schedule_restore(struct schedule *schedule, const struct schedule_edge *edge)
{
    uint64_t position = last_edge(schedule)->position;

    position += edge->kind == EDGE_SLICE ? schedule_step(position) : 0;
    if (schedule->count < SCHEDULE_MAX_EDGES && edge->kind > EDGE_START &&
        edge->kind < EDGE_KINDS && edge->position == position &&
        edge->time >= last_edge(schedule)->time)
        add_edge(schedule, edge->kind, edge->time, position);
}

bool schedule_begins_window(const struct schedule *schedule, const struct schedule_edge *edge)
{
    if (schedule_has_choice(schedule))
        return edge->kind == EDGE_CHOSEN_BEGIN;
    return edge->kind == EDGE_SLICE && edge->position % (2 * schedule_step(edge->position)) == 0;
}

/* With each new window, one of those goes that lie between the windows of the present distance. */
bool schedule_keeps_window(uint64_t window, uint64_t now)
{
    uint64_t half = schedule_step(now), distance = 2 * half;

    return window % distance == 0 ||
           (window % half == 0 && window / distance + SCHEDULE_WINDOWS / 2 >= now / distance);
}
