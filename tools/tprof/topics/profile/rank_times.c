#include "tools/tprof/topics/profile/rank_times.h"

#include "common/base/map.h"
#include "common/base/sort.h"
#include "tools/tprof/output/cells.h"
#include "tools/tprof/output/report.h"
#include "tools/tprof/topics/profile/sampled/functions.h"

/* This many numbers take about as much room in the page as one row of a table. */
#define VALUES_PER_ROW 3

static json_t *function_json(const struct trace *trace, uint32_t index, const uint64_t *ticks,
                             size_t ranks)
{
    json_t *times = json_array();

    for (size_t i = 0; i < ranks; i++)
        json_array_append_new(times, cell_ticks(trace, (double)ticks[i]));
    return json_pack("{so so}", "name", cell_text(trace->functions.items[index].name),
                     "exclusive_s", times);
}

static json_t *sampled_json(struct trace *trace, const struct profile *profile,
                            const struct map *column_of, size_t values)
{
    struct sampled_profile sampled = sampled_profile(trace, profile);
    size_t width = column_of->count;
    struct map row_of = {0};
    json_t *functions = json_array();

    for (size_t i = 0; i < sampled.totals.count && i * width < values && width > 0; i++)
        map_number(&row_of, sampled.totals.items[i].sum.function);

    uint64_t *ticks = xcalloc(row_of.count * width, sizeof *ticks);

    for (size_t i = 0; i < sampled.thread_count; i++) {
        uint32_t location = profile->threads.items[i].location;
        uint32_t column = map_get(column_of, trace->locations.items[location].process);

        EACH (own, sampled.threads[i])
            if (column != MAP_ABSENT && map_get(&row_of, own->function) != MAP_ABSENT)
                ticks[map_get(&row_of, own->function) * width + column] +=
                    trace_ticks(trace, own->seconds);
    }
    for (size_t i = 0; i < row_of.count; i++)
        json_array_append_new(functions, function_json(trace, sampled.totals.items[i].sum.function,
                                                       &ticks[i * width], width));
    free(ticks);
    map_free(&row_of);
    sampled_profile_free(&sampled);
    return functions;
}

json_t *rank_times_json(struct trace *trace, size_t rows)
{
    size_t values = rows * VALUES_PER_ROW;
    const struct profile *profile = trace_result(trace, &profile_analysis);
    struct profile_totals totals = profile_totals(profile, trace);
    struct map column_of = {0}, row_of = {0};
    json_t *ranks = json_array(), *functions = json_array();

    for (uint32_t i = 0; i < trace->processes.count; i++)
        if (is_selected_rank(&trace->processes.items[i])) {
            map_number(&column_of, i);
            json_array_append_new(ranks, cell_id(trace->processes.items[i].rank));
        }

    size_t width = column_of.count;

    for (size_t i = 0; i < totals.count && i * width < values && width > 0; i++)
        map_number(&row_of, totals.items[i].sum.function);

    uint64_t *ticks = xcalloc(row_of.count * width, sizeof *ticks);

    EACH (thread, profile->threads) {
        uint32_t column = map_get(&column_of, trace->locations.items[thread->location].process);

        for (size_t i = 0; i < thread->count && column != MAP_ABSENT; i++) {
            uint32_t row = map_get(&row_of, thread->rows[i].function);

            if (row != MAP_ABSENT)
                ticks[row * width + column] += thread->rows[i].exclusive;
        }
    }
    for (size_t i = 0; i < row_of.count; i++)
        json_array_append_new(functions, function_json(trace, totals.items[i].sum.function,
                                                       &ticks[i * width], width));

    json_t *sampled = sampled_json(trace, profile, &column_of, values);

    free(ticks);
    map_free(&row_of);
    map_free(&column_of);
    profile_totals_free(&totals);
    return json_pack("{so so so}", "ranks", ranks, "functions", functions, "sampled", sampled);
}
