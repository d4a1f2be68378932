/* Writes the man pages of tprof. */
#include "config.h"
#include "tools/tprof/cli/help.h"
#include "tools/tprof/cli/options.h"
#include "tools/tprof/output/file.h"

#include <ctype.h>
#include <string.h>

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
    char *usage = command_usage(command);

    fprintf(out, ".TH TPROF%s%s 1 \"\" \"" PACKAGE_STRING "\"\n", dash, command->name);
    fprintf(out, ".SH NAME\ntprof%s%s \\- %s\n.SH SYNOPSIS\n", dash, command->name,
            command->summary);
    roff_line(out, usage);
    if (is_main(command))
        fputs(".br\ntprof COMMAND [OPTIONS] [RESULT]\n", out);
    roff_section(out, "Description");
    describe_command(out, &(struct help_style){roff_section, roff_paragraph, roff_item}, command);
    fprintf(out, ".SH SEE ALSO\n%s, tracerun(1), tracecc(1)\n",
            is_main(command) ? "tprof-COMMAND(1)" : "tprof(1)");
    free(usage);
}

/* Frees `path`. */
static int write_file(char *path, void (*write)(FILE *, const struct command *),
                      const struct command *command)
{
    struct output_file *file = output_open(path, false);

    if (file != NULL)
        write(output_stream(file), command);

    int status = finish_output(file, path, STATUS_OK);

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
