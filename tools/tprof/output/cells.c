#include "tools/tprof/output/cells.h"

json_t *cell_ticks(const struct trace *trace, double ticks)
{
    return cell_number(trace_seconds(trace, ticks));
}

json_t *cell_function(const struct trace *trace, uint32_t function)
{
    return cell_text(function != NONE ? trace->functions.items[function].name : NULL);
}

json_t *cell_path(const struct trace *trace, uint32_t path)
{
    uint32_t functions[MAX_PATH_DEPTH + 1];
    size_t depth = trace_path_functions(trace, path, functions);
    json_t *names = json_array();

    for (size_t i = 0; i < depth; i++)
        json_array_append_new(names, cell_function(trace, functions[i]));
    return names;
}
