/* tracerun: turns its options into the recorder's variables, preloads it, and becomes the program.
 */
#include "common/base/alloc.h"
#include "common/filter/rules.h"
#include "common/settings/settings.h"
#include "config.h"
#include "tools/tracerun/collectors.h"
#include "tools/tracerun/help.h"
#include "tools/tracerun/program.h"

#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WRONG_CALL 2
#define CANNOT_RUN 126
#define NOT_FOUND 127

enum {
    OPTION_LIST = 256,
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

/* A list that is given twice is joined; any other option's last value holds. */
static void apply(const struct setting *setting, const char *value, bool is_repeated)
{
    bool is_list = setting->argument != NULL && strcmp(setting->argument, "LIST") == 0;

    if (value != NULL && value[strspn(value, " \t\r\n")] == '\0')
        refuse_value(setting, value, "it is empty");

    char *text = is_list && is_repeated ? xasprintf("%s,%s", getenv(setting->variable), value)
                                        : xstrdup(value != NULL ? value : "1");

    setenv(setting->variable, text, 1);
    free(text);
}

static _Noreturn void answer(int option)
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

static void read_options(int argc, char **argv)
{
    ARRAY(struct option) options = {0};
    char letters[64] = "+:h";
    uint64_t seen = 0;
    int option, count = 0;

    for (const struct setting *setting = setting_table; setting->option != NULL; setting++) {
        size_t used = strlen(letters);

        *ARRAY_ADD(options) = (struct option){setting->option, setting->argument != NULL, NULL,
                                              FIRST_SETTING + count++};
        if (setting->letter != 0)
            snprintf(letters + used, sizeof letters - used, setting->argument ? "%c:" : "%c",
                     setting->letter);
    }
    *ARRAY_ADD(options) = (struct option){"help", no_argument, NULL, 'h'};
    *ARRAY_ADD(options) = (struct option){"list", no_argument, NULL, OPTION_LIST};
    *ARRAY_ADD(options) = (struct option){"version", no_argument, NULL, OPTION_VERSION};
    *ARRAY_ADD(options) = (struct option){"man", no_argument, NULL, OPTION_MAN};
    *ARRAY_ADD(options) = (struct option){0};
    for (int word = optind; (option = getopt_long(argc, argv, letters, options.items, NULL)) != -1;
         word = optind) {
        int index = 0;

        if (option == '?' || option == ':')
            refuse(option == '?' ? "unknown option " : "a value is missing after ", argv[word]);
        while (index < count && option != FIRST_SETTING + index &&
               option != setting_table[index].letter)
            index++;
        if (index == count)
            answer(option);
        apply(&setting_table[index], setting_table[index].argument ? optarg : NULL,
              seen >> index & 1);
        seen |= UINT64_C(1) << index;
    }
    free(options.items);
}

/* A script may change its directory before it starts the program that reads these. */
static void make_absolute(const char *variable)
{
    const char *path = getenv(variable);
    char *here = getcwd(NULL, 0);

    if (path != NULL && *path != '\0' && *path != '/' && here != NULL) {
        char *absolute = xasprintf("%s/%s", here, path);

        setenv(variable, absolute, 1);
        free(absolute);
    }
    free(here);
}

/* AddressSanitizer would end a program in which any library comes before its own. */
static void allow_sanitizer(void)
{
    const char *given = getenv("ASAN_OPTIONS");
    char *options = xasprintf("verify_asan_link_order=0:%s", given != NULL ? given : "");

    setenv("ASAN_OPTIONS", options, 1);
    free(options);
}

static void check_filter(const char *path)
{
    char error[PATH_MAX + 256];
    struct rules *rules = rules_load(path, error, sizeof error);

    if (rules == NULL) {
        fprintf(stderr, "tprof: %s\n", error);
        exit(WRONG_CALL);
    }
    rules_free(rules);
}

int main(int argc, char **argv)
{
    struct tprof_settings settings;

    read_options(argc, argv);
    settings_read(&settings, refuse_value);
    if (optind == argc)
        refuse("no program to run", "");
    if (settings.filter != NULL)
        check_filter(settings.filter);
    if (!collectors_check(&settings))
        return WRONG_CALL;

    const char *program = argv[optind], *obstacle = program_obstacle(program);

    if (obstacle != NULL)
        fprintf(stderr, "tprof: %s %s\n", program, obstacle);
    else
        collectors_preload(&settings);
    allow_sanitizer();
    make_absolute("TPROF_FILTER");
    make_absolute("TPROF_BUFFER_DIR");
    unsetenv(TPROF_RUN_VARIABLE);
    execvp(program, argv + optind);

    int cause = errno;
    bool is_here = cause == ENOENT && strchr(program, '/') == NULL && access(program, X_OK) == 0;

    /* mpirun also looks in the current directory, so `mpirun app` keeps working with tracerun. */
    if (is_here) {
        char *local = xasprintf("./%s", program);

        execv(local, argv + optind);
        cause = errno;
        free(local);
    }
    fprintf(stderr, "tprof: cannot run %s: %s\n", program, strerror(cause));
    return cause == ENOENT ? NOT_FOUND : CANNOT_RUN;
}
