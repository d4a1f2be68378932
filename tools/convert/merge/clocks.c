#include "tools/convert/merge/clocks.h"

#include "common/base/sort.h"
#include "common/format/clock.h"
#include "tools/convert/merge/merged_run.h"

#include <math.h>
#include <stdlib.h>

/* A damaged anchor must not give a rate or an offset that overflows. */
#define MIN_RATE 1e3
#define MAX_RATE 1e12
#define MAX_OFFSET 0x1p62

uint64_t clock_correct(const struct clock *clock, uint64_t time)
{
    return clock_on_line((const uint64_t[]){clock->first.time, clock->last.time},
                         (const int64_t[]){clock->first.offset, clock->last.offset}, time);
}

static uint64_t span_of(const struct spool_process *header)
{
    return header->last.monotonic_ns - header->first.monotonic_ns;
}

static void add_process(struct clock *clock, const struct process *process,
                        const struct spool_process **longest)
{
    const struct spool_process *header = &process->header;

    if (*longest == NULL || span_of(header) > span_of(*longest))
        *longest = header;
    if (header->first.ticks < clock->first.time)
        clock->first.time = header->first.ticks;
    EACH (location, process->locations)
        if (location->last_time >= clock->last.time)
            clock->last.time = location->last_time + 1;
}

/* The rate is taken from the clock's longest-lived process, whose two readings lie furthest
 * apart. */
static void set_rate(struct clock *clock, const struct spool_process *longest)
{
    double rate = longest->is_monotonic ? 1e9 : clock_rate(&longest->first, &longest->last);

    clock->ticks_per_second = rate >= MIN_RATE && rate <= MAX_RATE ? rint(rate) : 1e9;
    clock->anchor_time = longest->first.ticks;
    clock->anchor_wall_ns = longest->first.wall_ns;
}

/* Sets the offset at `point` so that the wall clocks of the two hosts agree. */
static void follow_wall_clock(struct clock_offset *point, const struct clock *clock,
                              const struct clock *reference)
{
    double seconds = (double)(int64_t)(point->time - clock->anchor_time) / clock->ticks_per_second +
                     (double)(int64_t)(clock->anchor_wall_ns - reference->anchor_wall_ns) / 1e9;
    double ticks = fmax(-MAX_OFFSET, fmin(MAX_OFFSET, seconds * reference->ticks_per_second));

    point->offset = (int64_t)(reference->anchor_time + (uint64_t)llrint(ticks) - point->time);
}

void clocks_build(struct merged_run *run)
{
    const struct spool_process **longest = xcalloc(run->processes.count, sizeof(void *));
    struct intern keys = {0};

    EACH (process, run->processes) {
        const struct spool_identity *identity = &process->header.identity;

        if (process->folder == NULL)
            continue;

        /* A time namespace shifts the monotonic clock, but not the processor's counter. */
        char *key =
            xasprintf("%s %s %lld", identity->host, identity->boot,
                      process->header.is_monotonic ? (long long)identity->time_namespace : -1LL);

        process->clock = intern_text(&keys, key);
        free(key);
        if (process->clock == run->clocks.count)
            *ARRAY_ADD(run->clocks) = (struct clock){.first.time = UINT64_MAX};
        add_process(&run->clocks.items[process->clock], process, &longest[process->clock]);
    }
    for (size_t i = 0; i < run->clocks.count; i++) {
        struct clock *clock = &run->clocks.items[i];

        set_rate(clock, longest[i]);
        if (i > 0) {
            follow_wall_clock(&clock->first, clock, run->clocks.items);
            follow_wall_clock(&clock->last, clock, run->clocks.items);
        }
    }
    intern_free(&keys);
    free(longest);
}

void clocks_finish(struct merged_run *run)
{
    int64_t earliest = INT64_MAX, latest = INT64_MIN;

    EACH (clock, run->clocks) {
        int64_t begin = (int64_t)clock_correct(clock, clock->first.time);
        int64_t end = (int64_t)clock_correct(clock, clock->last.time);

        earliest = begin < earliest ? begin : earliest;
        latest = end > latest ? end : latest;
    }

    /* A host that has just booted, and whose wall clock is ahead, would put the others before 0. */
    uint64_t shift = earliest < 0 ? -(uint64_t)earliest : 0;

    EACH (clock, run->clocks) {
        clock->first.offset = (int64_t)((uint64_t)clock->first.offset + shift);
        clock->last.offset = (int64_t)((uint64_t)clock->last.offset + shift);
    }
    run->first_time = (uint64_t)earliest + shift;
    run->last_time = (uint64_t)latest + shift;
}
