/* The times for which all threads have their events. In a summed run, the ends of each also stand
 * for the nearer halves of the gaps beside it. */
#include "tools/tprof/diagnosis/waits/calls.h"

static void add_window(struct mpi_run *run, struct span span)
{
    if (span.begin < span.end)
        *ARRAY_ADD(run->windows) = (struct sample_window){.span = span};
}

static void weigh_window(struct sample_window *window, uint64_t before, uint64_t after)
{
    struct span span = window->span;
    uint64_t length = span.end - span.begin;
    uint64_t head = before < length ? before : length, tail = after < length ? after : length;

    window->ends[0] = (struct span){span.begin, span.begin + head};
    window->ends[1] = (struct span){span.end - tail, span.end};
    window->weights[0] = head > 0 ? (double)before / (double)head : 0;
    window->weights[1] = tail > 0 ? (double)after / (double)tail : 0;
}

void find_windows(struct mpi_run *run)
{
    struct stretches all = trace_windows(run->trace);
    struct rounding view = trace_rounding(run->trace);
    struct span whole = run->waits.window;

    if (!trace_is_summed(run->trace))
        add_window(run, whole);
    if (run->waits.is_estimated)
        whole = overlap(whole, (struct span){view.from, view.to});
    EACH (window, all)
        add_window(run, overlap(whole, (struct span){window->begin, window->end}));
    for (size_t i = 0; run->waits.is_estimated && i < run->windows.count; i++) {
        struct sample_window *window = &run->windows.items[i];

        weigh_window(window,
                     i > 0 ? (window->span.begin - window[-1].span.end) / 2
                           : window->span.begin - whole.begin,
                     i + 1 < run->windows.count ? (window[1].span.begin - window->span.end) / 2
                                                : whole.end - window->span.end);
    }
}

static uint64_t time_in(const struct mpi_run *run, uint32_t rank, struct span a, struct span b)
{
    struct span both = overlap(a, b);

    return both.begin < both.end ? event_time_in_view(run, rank, both.begin, both.end) : 0;
}

uint64_t time_in_windows(const struct mpi_run *run, uint32_t rank, struct span span)
{
    const struct sample_window *windows = run->windows.items;
    size_t low = 0, high = run->windows.count;
    double ticks = 0;

    while (low < high) {
        size_t middle = (low + high) / 2;

        if (windows[middle].span.end <= span.begin)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < run->windows.count && windows[low].span.begin < span.end; low++) {
        ticks += (double)time_in(run, rank, span, windows[low].span);
        for (size_t i = 0; i < COUNT_OF(windows->ends); i++)
            ticks +=
                windows[low].weights[i] * (double)time_in(run, rank, span, windows[low].ends[i]);
    }
    return scaled(1, ticks);
}
