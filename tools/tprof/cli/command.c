/* The table of commands. */
#include "tools/tprof/cli/options.h"

#include <string.h>

/* The linker gathers what REGISTER_COMMAND leaves in its section between these. */
extern const struct command *const __start_tprof_commands[], *const __stop_tprof_commands[];

static int by_name(const void *left, const void *right)
{
    return strcmp((*(const struct command *const *)left)->name,
                  (*(const struct command *const *)right)->name);
}

struct command_list list_commands(void)
{
    struct command_list list = {0};

    for (const struct command *const *at = __start_tprof_commands; at < __stop_tprof_commands; at++)
        *ARRAY_ADD(list) = *at;
    SORT(list, by_name);
    return list;
}

const struct command *command_find(const char *name)
{
    for (const struct command *const *at = __start_tprof_commands; at < __stop_tprof_commands; at++)
        if (strcmp((*at)->name, name) == 0)
            return *at;
    return NULL;
}
