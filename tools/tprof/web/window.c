#include "tools/tprof/web/window.h"

#include "common/base/sort.h"

#include <math.h>

/* Beyond this many rows, each process shows only its first threads. */
#define MAX_ROWS 8192
#define MAX_SLICES 65536

static bool is_drawable(const struct trace *trace, const struct location *location)
{
    return location->kind != LOCATION_METRIC && trace_selects(trace, location);
}

static uint32_t threads_that_fit(const struct trace *trace)
{
    size_t *with_number = xcalloc(MAX_ROWS, sizeof *with_number), rows = 0;
    uint32_t threads = 0;

    EACH (location, trace->locations)
        if (is_drawable(trace, location) && location->thread < MAX_ROWS)
            with_number[location->thread]++;
    while (threads < MAX_ROWS && (threads == 0 || rows + with_number[threads] <= MAX_ROWS))
        rows += with_number[threads++];
    free(with_number);
    return threads;
}

struct timeline_window whole_window(const struct trace *trace, size_t segments)
{
    double rate = (double)trace->ticks_per_second, length = (double)trace->length;
    uint64_t from = (uint64_t)fmin(round(trace->view.from * rate), length);
    uint64_t to = trace->view.to > 0 && trace->view.to * rate < length
                      ? (uint64_t)round(trace->view.to * rate)
                      : trace->length;

    return (struct timeline_window){.from = from,
                                    .to = to > from ? to : from + 1,
                                    .end = (uint32_t)trace->locations.count,
                                    .threads = threads_that_fit(trace),
                                    .segments = segments,
                                    .slices = MAX_SLICES,
                                    .is_whole = true};
}

bool window_has_row(const struct timeline_window *window, const struct trace *trace,
                    size_t location)
{
    const struct location *own = &trace->locations.items[location];

    return location >= window->first && location < window->end && is_drawable(trace, own) &&
           own->thread < window->threads;
}

size_t window_rows(const struct timeline_window *window, const struct trace *trace)
{
    size_t rows = 0;

    for (size_t i = 0; i < trace->locations.count; i++)
        rows += window_has_row(window, trace, i);
    return rows;
}

size_t window_hidden_rows(const struct timeline_window *window, const struct trace *trace)
{
    size_t hidden = 0;

    EACH (location, trace->locations)
        hidden += is_drawable(trace, location) && location->thread >= window->threads;
    return hidden;
}
