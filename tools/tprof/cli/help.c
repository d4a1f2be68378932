#include "tools/tprof/cli/help.h"

#include "tools/tprof/cli/options.h"
#include "tools/tprof/output/terminal.h"

#include <string.h>

#define HELP_COLUMN 28

static const char RESULT_HELP[] =
    "RESULT is a result folder or any OTF2 anchor file. The default is $TPROF_DIR, else the newest "
    "result in the current folder. The exit status is 0, 1 for a bad result, or 2 for a wrong "
    "call.";

char *command_usage(const struct command *command)
{
    return xasprintf("tprof %s%s[OPTIONS] %s", command->name, is_main(command) ? "" : " ",
                     command->operands != NULL ? command->operands : "[RESULT]");
}

static char *spelling_of(const struct command_option *option)
{
    char letter[] = {'-', option->letter, ',', ' ', '\0'};

    return xasprintf("%s--%s%s%s", option->letter != 0 ? letter : "", option->name,
                     option->value != NULL ? " " : "", option->value != NULL ? option->value : "");
}

static void print_description(FILE *out, const struct help_style *style,
                              const struct command *command)
{
    char *copy = xstrdup(command->description ?: command->summary), *rest;

    for (char *line = strtok_r(copy, "\n", &rest); line != NULL; line = strtok_r(NULL, "\n", &rest))
        style->paragraph(out, line);
    if (command->operands == NULL || strstr(command->operands, "RESULT") != NULL)
        style->paragraph(out, RESULT_HELP);
    free(copy);
}

void describe_command(FILE *out, const struct help_style *style, const struct command *command)
{
    struct command_list commands = list_commands();
    struct option_list options = list_options(command);

    print_description(out, style, command);
    if (is_main(command)) {
        style->section(out, "Commands");
        EACH (other, commands)
            if (!is_main(*other))
                style->item(out, (*other)->name, (*other)->summary);
    }
    style->section(out, "Options");
    EACH (option, options) {
        char *spelling = spelling_of(option);

        style->item(out, spelling, option->help);
        free(spelling);
    }
    free(options.items);
    free(commands.items);
}

static void help_section(FILE *out, const char *title)
{
    fprintf(out, "\n%s:\n", title);
}

static void help_paragraph(FILE *out, const char *text)
{
    fputc('\n', out);
    print_wrapped(out, text, 0, 0);
}

static void help_item(FILE *out, const char *term, const char *meaning)
{
    print_wrapped(out, meaning, fprintf(out, "  %-*s  ", HELP_COLUMN - 4, term), HELP_COLUMN);
}

void print_help(const struct command *command)
{
    char *usage = command_usage(command);

    printf("Usage: %s\n", usage);
    if (is_main(command))
        puts("       tprof COMMAND [OPTIONS] [RESULT]");
    describe_command(stdout, &(struct help_style){help_section, help_paragraph, help_item},
                     command);
    free(usage);
}
