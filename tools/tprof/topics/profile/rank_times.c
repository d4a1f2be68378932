#include "tools/tprof/topics/profile/rank_times.h"

#include "common/base/map.h"
#include "common/base/sort.h"
#include "tools/tprof/output/cells.h"
#include "tools/tprof/output/report.h"
#include "tools/tprof/topics/profile/sampled/functions.h"

/* This many numbers take about as much room in the page as one row of a table. */
#define VALUES_PER_ROW 3

/* Times with a row for each of the largest functions, and a column for each selected rank. */
struct grid {
    const struct trace *trace;
    struct map column_of, row_of; /* by process, and by function */
    size_t most_rows;
    ARRAY(uint32_t) functions;
    ARRAY(uint64_t) ticks;
};

static struct grid grid_new(const struct trace *trace, size_t values)
{
    struct grid grid = {.trace = trace};

    for (uint32_t i = 0; i < trace->processes.count; i++)
        if (is_selected_rank(&trace->processes.items[i]))
            map_number(&grid.column_of, i);
    if (grid.column_of.count > 0)
        grid.most_rows = (values + grid.column_of.count - 1) / grid.column_of.count;
    return grid;
}

static void grid_add_row(struct grid *grid, uint32_t function)
{
    if (grid->functions.count == grid->most_rows)
        return;
    map_number(&grid->row_of, function);
    *ARRAY_ADD(grid->functions) = function;
    for (size_t i = 0; i < grid->column_of.count; i++)
        *ARRAY_ADD(grid->ticks) = 0;
}

static void grid_add_time(struct grid *grid, uint32_t function, uint32_t location, uint64_t ticks)
{
    uint32_t row = map_get(&grid->row_of, function);
    uint32_t column = map_get(&grid->column_of, grid->trace->locations.items[location].process);

    if (row != MAP_ABSENT && column != MAP_ABSENT)
        grid->ticks.items[row * grid->column_of.count + column] += ticks;
}

/* Frees the grid. */
static json_t *grid_to_json(struct grid *grid)
{
    const uint64_t *ticks = grid->ticks.items;
    json_t *rows = json_array();

    EACH (function, grid->functions) {
        json_t *name = cell_text(grid->trace->functions.items[*function].name);
        json_t *times = json_array();

        for (size_t i = 0; i < grid->column_of.count; i++)
            json_array_append_new(times, cell_ticks(grid->trace, (double)*ticks++));
        json_array_append_new(rows, json_pack("{so so}", "name", name, "exclusive_s", times));
    }
    map_free(&grid->column_of);
    map_free(&grid->row_of);
    free(grid->functions.items);
    free(grid->ticks.items);
    return rows;
}

static json_t *recorded_json(struct trace *trace, const struct profile *profile, size_t values)
{
    struct profile_totals totals = profile_totals(profile, trace);
    struct grid grid = grid_new(trace, values);

    EACH (total, totals)
        grid_add_row(&grid, total->sum.function);
    EACH (thread, profile->threads)
        for (size_t i = 0; i < thread->count; i++)
            grid_add_time(&grid, thread->rows[i].function, thread->location,
                          thread->rows[i].exclusive);
    profile_totals_free(&totals);
    return grid_to_json(&grid);
}

static json_t *sampled_json(struct trace *trace, const struct profile *profile, size_t values)
{
    struct sampled_profile sampled = sampled_profile(trace, profile);
    struct grid grid = grid_new(trace, values);

    EACH (total, sampled.totals)
        grid_add_row(&grid, total->sum.function);
    for (size_t i = 0; i < sampled.thread_count; i++)
        EACH (own, sampled.threads[i])
            grid_add_time(&grid, own->function, profile->threads.items[i].location,
                          trace_ticks(trace, own->seconds));
    sampled_profile_free(&sampled);
    return grid_to_json(&grid);
}

json_t *rank_times_json(struct trace *trace, size_t rows)
{
    const struct profile *profile = trace_result(trace, &profile_analysis);
    json_t *ranks = json_array();
    json_t *recorded = recorded_json(trace, profile, rows * VALUES_PER_ROW);
    json_t *sampled = sampled_json(trace, profile, rows * VALUES_PER_ROW);

    EACH (process, trace->processes)
        if (is_selected_rank(process))
            json_array_append_new(ranks, cell_id(process->rank));
    return json_pack("{so so so}", "ranks", ranks, "functions", recorded, "sampled", sampled);
}
