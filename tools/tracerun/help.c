#include "tools/tracerun/help.h"

#include "common/settings/settings.h"
#include "config.h"

#include <stdio.h>
#include <string.h>

#define WIDTH 80
#define INDENT "      "

#define SYNOPSIS "[options] [--] PROGRAM [ARGUMENTS]"
#define DESCRIPTION                                                                                \
    "Records a program that was not rebuilt, a script that starts one, or one built with "         \
    "tracecc. Its output and exit status are unchanged. Put tracerun after the launcher, as in "   \
    "`mpirun -n 3 tracerun ./app`, and read the result with `tprof -s`. Each option is also an "   \
    "environment variable, which a program built with tracecc obeys without tracerun."

static const struct setting own_options[] = {
    {"list", 0, NULL, NULL, "Name each collector and counter, and say why one can't work here.",
     NULL},
    {"no-shell", 0, NULL, NULL,
     "Refuse a PROGRAM that is neither a binary nor a script with a #! line. By default /bin/sh "
     "runs it.",
     NULL},
    {"help", 'h', NULL, NULL, "Print the help.", NULL},
    {"version", 0, NULL, NULL, "Print the version.", NULL},
    {0},
};

static void print_wrapped(const char *indent, const char *text)
{
    size_t room = WIDTH - strlen(indent);

    while (*text != '\0') {
        size_t length = strlen(text);

        if (length > room)
            for (length = room; length > 1 && text[length] != ' ';)
                length--;
        printf("%s%.*s\n", indent, (int)length, text);
        text += length + (text[length] == ' ');
    }
}

static void print_options(const struct setting *setting)
{
    for (; setting->option != NULL; setting++) {
        printf("  ");
        if (setting->letter != 0)
            printf("-%c, ", setting->letter);
        printf("--%s", setting->option);
        if (setting->argument != NULL)
            printf(" %s", setting->argument);
        if (setting->variable != NULL)
            printf("  (%s%s)", setting->variable, setting->argument != NULL ? "" : "=1");
        putchar('\n');
        print_wrapped(INDENT, setting->help);
    }
}

void print_help(void)
{
    puts("usage: tracerun " SYNOPSIS "\n");
    print_wrapped("", DESCRIPTION);
    putchar('\n');
    print_options(setting_table);
    print_options(own_options);
}

static void print_roff(const char *text)
{
    for (; *text != '\0'; text++)
        if (*text == '-')
            fputs("\\-", stdout);
        else if (*text != '`')
            putchar(*text);
}

static void print_man_options(const struct setting *setting)
{
    for (; setting->option != NULL; setting++) {
        puts(".TP");
        if (setting->letter != 0)
            printf("\\fB\\-%c\\fR, ", setting->letter);
        printf("\\fB\\-\\-");
        print_roff(setting->option);
        printf("\\fR \\fI%s\\fR", setting->argument != NULL ? setting->argument : "");
        if (setting->variable != NULL)
            printf(" (%s%s)", setting->variable, setting->argument != NULL ? "" : "=1");
        putchar('\n');
        print_roff(setting->help);
        putchar('\n');
    }
}

void print_man_page(void)
{
    puts(".TH TRACERUN 1 \"\" \"" PACKAGE_STRING "\"\n"
         ".SH NAME\ntracerun \\- trace an unchanged program\n"
         ".SH SYNOPSIS\n.B tracerun");
    print_roff(SYNOPSIS "\n.SH DESCRIPTION\n" DESCRIPTION "\n.SH OPTIONS\n");
    print_man_options(setting_table);
    print_man_options(own_options);
    puts(".SH COLLECTORS");
    for (int i = 0; i < TPROF_COLLECTORS; i++)
        printf(".TP\n.B %s\n%s\n", collector_table[i].name, collector_table[i].help);
    puts(".SH ENVIRONMENT\nA result stores the values of these tuning variables, and nothing else "
         "of "
         "the environment:");
    for (const char *const *name = tuning_variables; *name != NULL; name++)
        printf("%s%s\n", *name, name[1] != NULL ? "," : ".");
    puts(".SH EXIT STATUS\n"
         "The program's own. 2 for a wrong option, 126 for a program that cannot be run, and 127 "
         "for one that is not found.\n"
         ".SH SEE ALSO\n.BR tprof (1),\n.BR tracecc (1)");
}
