/* The help, the man pages and the completion for bash, all from the table of commands. */
#include "config.h"
#include "tools/tprof/cli/options.h"
#include "tools/tprof/output/terminal.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

#define HELP_COLUMN 28

static const char RESULT_HELP[] =
    "RESULT is a result folder or any OTF2 anchor file. The default is $TPROF_DIR, else the newest "
    "result in the current folder. The exit status is 0, 1 for a bad result, or 2 for a wrong "
    "call.";

static bool is_main(const struct command *command)
{
    return *command->name == '\0';
}

static char *usage_of(const struct command *command)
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

/* How one kind of page shows its parts. */
struct style {
    void (*section)(FILE *out, const char *title);
    void (*paragraph)(FILE *out, const char *text);
    void (*item)(FILE *out, const char *term, const char *meaning);
};

static void print_description(FILE *out, const struct style *style, const struct command *command)
{
    char *copy = xstrdup(command->description ?: command->summary), *rest;

    for (char *line = strtok_r(copy, "\n", &rest); line != NULL; line = strtok_r(NULL, "\n", &rest))
        style->paragraph(out, line);
    if (command->operands == NULL || strstr(command->operands, "RESULT") != NULL)
        style->paragraph(out, RESULT_HELP);
    free(copy);
}

static void print_body(FILE *out, const struct style *style, const struct command *command)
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
    char *usage = usage_of(command);

    printf("Usage: %s\n", usage);
    if (is_main(command))
        puts("       tprof COMMAND [OPTIONS] [RESULT]");
    print_body(stdout, &(struct style){help_section, help_paragraph, help_item}, command);
    free(usage);
}

static void roff_line(FILE *out, const char *text)
{
    fputs("\\&", out);
    for (; *text != '\0'; text++) {
        if (*text == '\\' || *text == '-')
            fputc('\\', out);
        fputc(*text == '\\' ? 'e' : *text, out);
    }
    fputc('\n', out);
}

static void roff_section(FILE *out, const char *title)
{
    fputs(".SH ", out);
    for (; *title != '\0'; title++)
        fputc(toupper(*title), out);
    fputc('\n', out);
}

static void roff_paragraph(FILE *out, const char *text)
{
    fputs(".PP\n", out);
    roff_line(out, text);
}

static void roff_item(FILE *out, const char *term, const char *meaning)
{
    fputs(".TP\n.B\n", out);
    roff_line(out, term);
    roff_line(out, meaning);
}

static void write_page(FILE *out, const struct command *command)
{
    const char *dash = is_main(command) ? "" : "-";
    char *usage = usage_of(command);

    fprintf(out, ".TH TPROF%s%s 1 \"\" \"" PACKAGE_STRING "\"\n", dash, command->name);
    fprintf(out, ".SH NAME\ntprof%s%s \\- %s\n.SH SYNOPSIS\n", dash, command->name,
            command->summary);
    roff_line(out, usage);
    if (is_main(command))
        fputs(".br\ntprof COMMAND [OPTIONS] [RESULT]\n", out);
    roff_section(out, "Description");
    print_body(out, &(struct style){roff_section, roff_paragraph, roff_item}, command);
    fprintf(out, ".SH SEE ALSO\n%s, tracerun(1), tracecc(1)\n",
            is_main(command) ? "tprof-COMMAND(1)" : "tprof(1)");
    free(usage);
}

/* One branch of the completion's case statement. */
static void write_words(FILE *out, const struct command *command)
{
    struct option_list options = list_options(command);

    fprintf(out, "    %s)\n        words='", is_main(command) ? "*" : command->name);
    EACH (option, options)
        fprintf(out, "--%s ", option->name);
    fputs("'\n", out);
    EACH (option, options)
        if (option->value != NULL && strchr(option->value, '|') != NULL)
            fprintf(out, "        [[ $3 == --%s ]] && choices='%s'\n", option->name, option->value);
    fputs("        ;;\n", out);
    free(options.items);
}

static void write_completion(FILE *out, const struct command *main)
{
    struct command_list commands = list_commands();

    fputs("# Completion for tprof in bash.\n_tprof() {\n    local words choices=\n"
          "    case ${COMP_WORDS[1]} in\n",
          out);
    EACH (command, commands)
        if (*command != main)
            write_words(out, *command);
    write_words(out, main);
    fputs("    esac\n    if [[ $choices ]]; then\n        words=${choices//|/ }\n"
          "    elif [[ $2 != -* ]]; then\n        words=\n        ((COMP_CWORD == 1)) && words='",
          out);
    EACH (command, commands)
        fprintf(out, "%s ", (*command)->name);
    fputs("'\n    fi\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}\n"
          "complete -o default -F _tprof tprof\n",
          out);
    free(commands.items);
}

/* Frees `path`. */
static int write_file(char *path, void (*write)(FILE *, const struct command *),
                      const struct command *command)
{
    FILE *out = fopen(path, "w");
    int status = STATUS_OK;

    if (out != NULL)
        write(out, command);
    if (out == NULL || fclose(out) != 0)
        status = fail(STATUS_BAD_RESULT, "cannot write %s: %s", path, strerror(errno));
    free(path);
    return status;
}

int write_manual(const char *folder)
{
    struct command_list commands = list_commands();
    int status = write_file(xasprintf("%s/tprof", folder), write_completion, command_find(""));

    EACH (command, commands)
        status |= write_file(
            xasprintf("%s/tprof%s%s.1", folder, is_main(*command) ? "" : "-", (*command)->name),
            write_page, *command);
    free(commands.items);
    return status;
}
