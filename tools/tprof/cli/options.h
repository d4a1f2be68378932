/* The table of commands and their options, for the parser and the help. */
#ifndef TPROF_CLI_OPTIONS_H
#define TPROF_CLI_OPTIONS_H
#include "common/base/sort.h"
#include "tools/tprof/cli/command.h"

struct command_list {
    const struct command **items;
    size_t count, capacity;
};

struct option_list {
    struct command_option *items;
    size_t count, capacity;
};

/* All commands by name. The first has the name "", and is what `tprof` does without a command.
 * The caller frees the items. */
struct command_list list_commands(void);

/* A command's own options and those that it shares with others. The caller frees the items. */
struct option_list list_options(const struct command *command);

/* Fills `call` from the arguments after argv[0]. Returns a status, after saying what is wrong. */
int parse_call(struct call *call, int argc, char **argv);

#endif
