#include "tools/tprof/reader/reader.h"

#include <string.h>

uint32_t trace_path_below(const struct trace *trace, uint32_t parent, uint32_t function)
{
    struct reader *reader = trace->reader;

    pthread_mutex_lock(&reader->lock);
    if (reader->paths.count >= MAX_PATHS &&
        map_get(&reader->path_index, map_key(parent, function)) == NONE)
        parent = NONE;

    uint32_t path = map_number(&reader->path_index, map_key(parent, function));

    if (path == reader->paths.count)
        *ARRAY_ADD(reader->paths) = (struct path){parent, function};
    pthread_mutex_unlock(&reader->lock);
    return path;
}

uint32_t find_path(const struct trace *trace, struct map *cache, uint32_t parent, uint32_t function)
{
    uint64_t key = map_key(parent, function);
    uint32_t path = map_get(cache, key);

    if (path != NONE)
        return path;
    path = trace_path_below(trace, parent, function);
    if (cache->count < MAX_PATHS)
        map_set(cache, key, path);
    return path;
}

uint32_t trace_path_count(const struct trace *trace)
{
    return trace->reader->paths.count;
}

bool trace_has_deep_paths(const struct trace *trace)
{
    return trace->reader->has_deep_paths;
}

bool trace_has_shared_paths(const struct trace *trace)
{
    return trace->reader->has_shared_paths;
}

struct path trace_path(const struct trace *trace, uint32_t path)
{
    return trace->reader->paths.items[path];
}

size_t trace_path_functions(const struct trace *trace, uint32_t path,
                            uint32_t functions[MAX_PATH_DEPTH + 1])
{
    size_t depth = 0;

    for (uint32_t at = path; at != NONE; at = trace_path(trace, at).parent)
        depth++;
    for (size_t left = depth; left > 0; path = trace_path(trace, path).parent)
        functions[--left] = trace_path(trace, path).function;
    return depth;
}

int trace_compare_paths(const struct trace *trace, uint32_t left, uint32_t right)
{
    uint32_t a[MAX_PATH_DEPTH + 1], b[MAX_PATH_DEPTH + 1];
    size_t a_depth = trace_path_functions(trace, left, a);
    size_t b_depth = trace_path_functions(trace, right, b);

    for (size_t i = 0; i < a_depth && i < b_depth; i++)
        if (a[i] != b[i])
            return strcmp(trace->functions.items[a[i]].name, trace->functions.items[b[i]].name);
    return COMPARE(a_depth, b_depth);
}

char *trace_path_text(const struct trace *trace, uint32_t path, size_t most, uint32_t site)
{
    struct path step = trace_path(trace, path);
    const char *label = trace->functions.items[step.function].label;
    char *text = site != NONE ? xasprintf("%s (%s)", label, basename(trace_site_text(trace, site)))
                              : xstrdup(label);

    for (; most > 1 && step.parent != NONE; most--) {
        step = trace_path(trace, step.parent);
        if (is_root(&trace->functions.items[step.function]))
            break;

        char *longer = xasprintf("%s > %s", trace->functions.items[step.function].label, text);

        free(text);
        text = longer;
    }
    return text;
}
