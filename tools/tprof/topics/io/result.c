#include "tools/tprof/topics/io/result.h"

#include "common/base/sort.h"

#include <string.h>

void io_result_sum(struct io_result *result)
{
    struct io_groups all = io_groups_make(&result->entries, 0);
    struct io_groups processes = io_groups_make(&result->entries, IO_BY_PROCESS);

    EACH (group, all.list)
        result->all = io_group_row(&all, group).totals;
    EACH (group, processes.list)
        *ARRAY_ADD(result->processes) = io_group_row(&processes, group);
    io_groups_free(&all);
    io_groups_free(&processes);
}

void io_result_free(struct io_result *result)
{
    free(result->entries.items);
    free(result->processes.items);
}

bool io_was_collected(const struct trace *trace)
{
    for (size_t i = 0; i < trace->processes.count; i++) {
        const char *names =
            property_text(&trace->processes.items[i].properties, PROPERTY_COLLECTORS);

        if (names != NULL) {
            char *list = xasprintf(",%s,", names);
            bool is_listed = strstr(list, ",io,") != NULL;

            free(list);
            return is_listed;
        }
    }
    return trace->handles.count > 0;
}
