#include "tools/tprof/output/cells.h"

#include "common/symbols/shorten.h"

#include <string.h>

#define LONG_NAME 80

json_t *cell_ticks(const struct trace *trace, double ticks)
{
    return cell_number(trace_seconds(trace, ticks));
}

json_t *cell_function(const struct trace *trace, uint32_t function)
{
    return cell_text(trace_function_name(trace, function));
}

json_t *cell_label(int indent, const char *name, const char *after)
{
    char *shorter = strlen(name) > LONG_NAME ? shorten_name(name, SHORTEN_TEMPLATES) : NULL;
    json_t *cell = cell_format("%*s%s%s", indent, "", shorter != NULL ? shorter : name, after);

    free(shorter);
    return cell;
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
