#include "tools/tracerun/options.h"

#include "common/base/alloc.h"
#include "config.h"
#include "tools/tracerun/collectors.h"
#include "tools/tracerun/help.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    OPTION_LIST = 256,
    OPTION_NO_SHELL,
    OPTION_VERSION,
    OPTION_MAN,
    FIRST_SETTING
};

static _Noreturn void refuse(const char *what, const char *word)
{
    fprintf(stderr, "tprof: %s%s; see `tracerun --help`\n", what, word);
    exit(WRONG_CALL);
}

static _Noreturn void refuse_value(const struct setting *setting, const char *value,
                                   const char *why)
{
    fprintf(stderr, "tprof: --%s (%s) cannot be \"%s\": %s\n", setting->option, setting->variable,
            value, why);
    exit(WRONG_CALL);
}

/* The values of a list option that is given twice are joined. For others, the last one counts. */
static void set_variable(const struct setting *setting, const char *value, bool is_repeated)
{
    bool is_list = setting->argument != NULL && strcmp(setting->argument, "LIST") == 0;

    if (value != NULL && value[strspn(value, " \t\r\n")] == '\0')
        refuse_value(setting, value, "it is empty");

    char *text = is_list && is_repeated ? xasprintf("%s,%s", getenv(setting->variable), value)
                                        : xstrdup(value != NULL ? value : "1");

    setenv(setting->variable, text, 1);
    free(text);
}

static _Noreturn void print_and_exit(int option)
{
    if (option == 'h')
        print_help();
    else if (option == OPTION_LIST)
        collectors_print();
    else if (option == OPTION_MAN)
        print_man_page();
    else
        puts("tracerun (tprof) " PACKAGE_VERSION);
    exit(fflush(stdout) != 0);
}

/* The options in the form that getopt_long takes. */
struct getopt_tables {
    ARRAY(struct option) options;
    char letters[64];
};

static struct getopt_tables make_getopt_tables(void)
{
    struct getopt_tables tables = {.letters = "+:h"};

    for (int i = 0; setting_table[i].option != NULL; i++) {
        const struct setting *setting = &setting_table[i];
        size_t used = strlen(tables.letters);

        *ARRAY_ADD(tables.options) =
            (struct option){setting->option, setting->argument != NULL, NULL, FIRST_SETTING + i};
        if (setting->letter != 0)
            snprintf(tables.letters + used, sizeof tables.letters - used,
                     setting->argument ? "%c:" : "%c", setting->letter);
    }
    *ARRAY_ADD(tables.options) = (struct option){"help", no_argument, NULL, 'h'};
    *ARRAY_ADD(tables.options) = (struct option){"list", no_argument, NULL, OPTION_LIST};
    *ARRAY_ADD(tables.options) = (struct option){"no-shell", no_argument, NULL, OPTION_NO_SHELL};
    *ARRAY_ADD(tables.options) = (struct option){"version", no_argument, NULL, OPTION_VERSION};
    *ARRAY_ADD(tables.options) = (struct option){"man", no_argument, NULL, OPTION_MAN};
    *ARRAY_ADD(tables.options) = (struct option){0};
    return tables;
}

/* Returns the place in setting_table of what getopt_long returned, or -1 for tracerun's own. */
static int setting_index(int option)
{
    for (int i = 0; setting_table[i].option != NULL; i++)
        if (option == FIRST_SETTING + i || option == setting_table[i].letter)
            return i;
    return -1;
}

static void set_variables(int argc, char **argv, bool *allows_shell)
{
    struct getopt_tables tables = make_getopt_tables();
    uint64_t seen = 0;

    for (int word = optind, option;
         (option = getopt_long(argc, argv, tables.letters, tables.options.items, NULL)) != -1;
         word = optind) {
        int index = setting_index(option);

        if (option == '?' || option == ':')
            refuse(option == '?' ? "unknown option " : "a value is missing after ", argv[word]);
        if (option == OPTION_NO_SHELL) {
            *allows_shell = false;
            continue;
        }
        if (index < 0)
            print_and_exit(option);
        set_variable(&setting_table[index], setting_table[index].argument ? optarg : NULL,
                     seen >> index & 1);
        seen |= UINT64_C(1) << index;
    }
    free(tables.options.items);
}

char **options_read(int argc, char **argv, struct tprof_settings *settings, bool *allows_shell)
{
    *allows_shell = true;
    set_variables(argc, argv, allows_shell);
    settings_read(settings, refuse_value);
    if (optind == argc)
        refuse("no program to run", "");
    return argv + optind;
}
