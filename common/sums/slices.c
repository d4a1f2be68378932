/* Moves the time of the sums on, and ends their slices at the schedule's edges. */
#include "common/base/bounds.h"
#include "common/base/compiler.h"
#include "common/sums/summer.h"

/* A stream whose slices have more rows than this ends only every second one, and so on up to
 * MAX_STRIDE, so that its totals stay small beside its single events. */
#define ROWS_IN_SLICE 1024
#define MAX_STRIDE 8
/* The same holds for the rows of all streams together. That limit leaves the totals about half of
 * the room. It has an upper bound because the converter reads them all when the process ends. */
#define ROOM_PER_ROW 2048
#define LEAST_PROCESS_ROWS 4096
#define MOST_PROCESS_ROWS 16384
/* Streams are summed when their buffers fill, so others may not have reached the latest edges. */
#define RECENT_EDGES 16

/* An edge that is added while the events after it are summed already ends a slice late. */
void slices_begin(struct sums *sums, uint64_t time)
{
    const struct schedule *schedule = sums->owner.schedule;
    uint32_t count = LOAD(schedule->count);

    for (sums->edge = 1; sums->edge < count && schedule->edges[sums->edge].time < time;)
        sums->edge++;
    sums->first_edge = sums->edge;
    sums->has_begun = true;
    sums->slice_begin = sums->reached = sums->paused_since = time;
}

uint64_t slices_next_edge(const struct sums *sums)
{
    const struct schedule *schedule = sums->owner.schedule;

    return sums->edge < LOAD(schedule->count) ? schedule->edges[sums->edge].time : UINT64_MAX;
}

struct words sums_unfinished(struct sums *sums)
{
    if (!sums->has_begun)
        return (struct words){0};
    calls_settle(sums);
    if (!rows_write(&sums->rows,
                    (struct totals_slice){sums->slice_begin, sums->reached, sums->step, 0},
                    &sums->slice))
        return (struct words){0};
    return (struct words){sums->slice.items, sums->slice.count};
}

void sums_count_rows_in(struct sums *sums, struct process_rows *rows)
{
    sums->process_rows = rows;
}

/* Adds the rows of the slice that ends. Returns the most that the process has had of late. */
static uint64_t count_in_process(struct sums *sums, uint64_t rows)
{
    struct process_rows *all = sums->process_rows;
    uint64_t most = 0;

    if (all == NULL)
        return 0;
    for (; sums->first_edge < sums->edge; sums->first_edge++)
        __atomic_add_fetch(&all->before[sums->first_edge], rows, __ATOMIC_RELAXED);
    for (uint32_t back = 1; back <= RECENT_EDGES && back <= sums->edge; back++)
        most = most_of(most, LOAD(all->before[sums->edge - back]));
    return most;
}

static void choose_stride(struct sums *sums, uint64_t rows)
{
    uint64_t all_rows = count_in_process(sums, rows);
    uint64_t fitting = LOAD(sums->owner.schedule->detail.room) / ROOM_PER_ROW;
    uint64_t limit = least_of(most_of(fitting, LEAST_PROCESS_ROWS), MOST_PROCESS_ROWS);

    for (sums->stride = 1; sums->stride < MAX_STRIDE && (rows > sums->stride * ROWS_IN_SLICE ||
                                                         all_rows > sums->stride * limit);)
        sums->stride *= 2;
}

static void end_slice(struct sums *sums)
{
    struct words slice = sums_unfinished(sums);

    if (slice.count == 0)
        return;
    choose_stride(sums, ((const struct totals_slice *)slice.items)->rows);
    sums->owner.take_slice(sums->owner.context, slice);
    rows_clear(&sums->rows);
    sums->slice_begin = sums->reached;
}

static void pass_edge(struct sums *sums)
{
    const struct schedule_edge *edge = &sums->owner.schedule->edges[sums->edge++];
    uint64_t step = sums->stride * schedule_step(edge->position);

    sums->reached = edge->time > sums->reached ? edge->time : sums->reached;
    if (edge->kind != EDGE_SLICE || edge->position % step == 0)
        end_slice(sums);
    else if (step > sums->step)
        sums->step = step;
}

void slices_advance(struct sums *sums, uint64_t time)
{
    if (!sums->has_begun) {
        slices_begin(sums, time);
        sums->stack.items[0].enter = time;
    }
    for (;;) {
        uint64_t edge = slices_next_edge(sums);
        uint64_t throttled_at = row_of(sums, top_path(sums))->throttled_at;

        /* A call that is throttled while it is open may never report its return. */
        if (throttled_at != 0 && throttled_at <= time && throttled_at <= edge) {
            sums->reached = throttled_at > sums->reached ? throttled_at : sums->reached;
            calls_close_to(sums, sums->stack.count - 1);
        } else if (edge < time) {
            pass_edge(sums);
        } else {
            break;
        }
    }
    sums->reached = time > sums->reached ? time : sums->reached;
}

void sums_finish(struct sums *sums, uint64_t time)
{
    if (!sums->has_begun)
        return;
    calls_see_throttled(sums);
    slices_advance(sums, time);
    calls_close_to(sums, 1);
    end_slice(sums);
}
