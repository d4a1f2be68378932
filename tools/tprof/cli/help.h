/* The help, the man pages and the completion for bash. All come from the table of commands. */
#ifndef TPROF_CLI_HELP_H
#define TPROF_CLI_HELP_H
#include "tools/tprof/cli/command.h"

void print_help(const struct command *command);

/* manual.c: writes the man pages and the completion into `folder`. The build does this. */
int write_manual(const char *folder);

/* completion.c */
void write_completion(FILE *out, const struct command *main);

/* How the help, or a man page, prints its parts. */
struct help_style {
    void (*section)(FILE *out, const char *title);
    void (*paragraph)(FILE *out, const char *text);
    void (*item)(FILE *out, const char *term, const char *meaning);
};

/* Prints a command's description and options. */
void describe_command(FILE *out, const struct help_style *style, const struct command *command);

/* Its usage line, to free. */
char *command_usage(const struct command *command);

/* Whether it is what tprof does when no command is named. */
static inline bool is_main(const struct command *command)
{
    return *command->name == '\0';
}

#endif
