#include "tools/tprof/web/path_list.h"

#include "tools/tprof/output/report.h"
#include "tools/tprof/reader/paths.h"
#include "tools/tprof/web/colours.h"

struct path_list path_list_new(const struct trace *trace)
{
    return (struct path_list){
        .trace = trace, .path_list = json_array(), .function_list = json_array()};
}

static uint32_t number_function(struct path_list *list, uint32_t index)
{
    const struct function *function = &list->trace->functions.items[index];
    uint32_t number = map_number(&list->functions, index);

    if (number == json_array_size(list->function_list))
        json_array_append_new(
            list->function_list,
            json_pack("{so ss}", "name", cell_text(function->name), "kind", colour_kind(function)));
    return number;
}

uint32_t number_path(void *context, uint32_t index)
{
    struct path_list *list = context;

    if (index == NONE)
        return 0;
    if (map_get(&list->paths, index) == MAP_ABSENT) {
        struct path path = trace_path(list->trace, index);
        uint32_t parent = number_path(list, path.parent);

        json_array_append_new(list->path_list, json_integer(parent));
        json_array_append_new(list->path_list, json_integer(number_function(list, path.function)));
    }
    return map_number(&list->paths, index) + 1;
}

uint32_t number_kind(struct path_list *list, const char *kind)
{
    uint64_t key = map_key(1, intern_text(&list->kinds, kind));

    if (map_get(&list->paths, key) == MAP_ABSENT) {
        json_array_append_new(
            list->function_list,
            json_pack("{so ss}", "name", cell_format("(other %s)", kind), "kind", kind));
        json_array_append_new(list->path_list, json_integer(0));
        json_array_append_new(list->path_list, json_integer(map_number(&list->functions, key)));
    }
    return map_number(&list->paths, key) + 1;
}

void path_list_end(struct path_list *list, json_t *json)
{
    json_object_set_new(json, "functions", list->function_list);
    json_object_set_new(json, "paths", list->path_list);
    map_free(&list->paths);
    map_free(&list->functions);
    intern_free(&list->kinds);
}
