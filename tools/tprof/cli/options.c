/* Parsing and checking a command's options. */
#include "tools/tprof/cli/options.h"

#include "common/base/ranks.h"

#include <getopt.h>
#include <math.h>
#include <string.h>

/* getopt_long's code for an option is its letter, or this plus its place in the list. */
#define FIRST_CODE 256
/* Its code for an operand, if the letters begin with "-". */
#define OPERAND_CODE 1

static const struct command_option FORMAT_OPTIONS[] = {
    {"format", 0, "text|json|csv", "how to print the report; the default is text"},
    {"top", 0, "N", "in text, the number of rows of each table; 0 for all"},
    {"table", 0, "KEY", "print this table as CSV: its key in JSON, or facts"},
    {0}};

static const struct command_option VIEW_OPTIONS[] = {
    {"ranks", 0, "LIST", "only these ranks, such as 1,4-6,10"},
    {"from", 0, "SECONDS", "only from this long after the run's start"},
    {"to", 0, "SECONDS", "only until this long after the run's start"},
    {"phase", 0, "NAME", "only while a process is in this phase or function"},
    {0}};

static const struct command_option LAST_OPTIONS[] = {
    {"help", 'h', NULL, "print this help"}, {"version", 0, NULL, "print the version"}, {0}};

static void add_options(struct option_list *list, const struct command_option *options)
{
    for (; options != NULL && options->name != NULL; options++) {
        bool taken = false;

        EACH (option, *list)
            taken |= strcmp(option->name, options->name) == 0;
        if (!taken)
            *ARRAY_ADD(*list) = *options;
    }
}

struct option_list list_options(const struct command *command)
{
    struct option_list list = {0};

    add_options(&list, command->options);
    if (command->report != NULL || command->takes_format)
        add_options(&list, FORMAT_OPTIONS);
    if (command->report != NULL || command->takes_view)
        add_options(&list, VIEW_OPTIONS);
    add_options(&list, LAST_OPTIONS);
    return list;
}

const char *call_option(const struct call *call, const char *name)
{
    const char *value = NULL;

    EACH (option, call->options)
        if (strcmp(option->name, name) == 0)
            value = option->value;
    return value;
}

/* Reads a number that is not negative, with a unit if people would write one. NAN if it is none. */
static double read_number(const char *text, const char *kind)
{
    static const struct {
        const char *kind, *suffix;
        double factor;
    } UNITS[] = {{"PERCENT", "%", 1},     {"SECONDS", "s", 1},  {"SECONDS", "ms", 1e-3},
                 {"SECONDS", "us", 1e-6}, {"SECONDS", "m", 60}, {"SECONDS", "min", 60},
                 {"SECONDS", "h", 3600}};
    char *end;
    double number = strtod(text, &end);

    if (end == text || !isfinite(number) || number < 0)
        return NAN;
    end += strspn(end, " \t\r\n");
    for (size_t i = 0; i < COUNT_OF(UNITS); i++)
        if ((kind == NULL || strcmp(kind, UNITS[i].kind) == 0) &&
            strcasecmp(end, UNITS[i].suffix) == 0)
            return number * UNITS[i].factor;
    return *end == '\0' ? number : NAN;
}

double call_number(const struct call *call, const char *name, double otherwise)
{
    const char *value = call_option(call, name);

    return value != NULL ? read_number(value, NULL) : otherwise;
}

/* If `value` is one of "a|b" but for its case, gives it that spelling. */
static bool choose(char *value, const char *choices)
{
    size_t length = strlen(value);

    for (const char *at = choices; *at != '\0'; at += *at == '|') {
        size_t size = strcspn(at, "|");

        if (size == length && strncasecmp(at, value, size) == 0)
            return memcpy(value, at, size) != NULL;
        at += size;
    }
    return false;
}

/* Returns NULL, or what the option takes instead. */
static const char *check_value(const struct command_option *option, char *value)
{
    const char *kind = option->value;
    double number = read_number(value, kind);

    if (strchr(kind, '|') != NULL)
        return choose(value, kind) ? NULL : kind;
    if (strcmp(kind, "N") == 0)
        return number == floor(number) && number <= INT32_MAX ? NULL : "a whole number";
    if (strcmp(kind, "SECONDS") == 0)
        return isnan(number) ? "a time such as 1.5, 200ms or 30min" : NULL;
    if (strcmp(kind, "PERCENT") == 0)
        return isnan(number) ? "a percentage such as 5 or 2.5" : NULL;
    return *value == '\0' ? "a value that is not empty" : NULL;
}

static int refuse_option(const struct call *call, int code, const char *word)
{
    const char *name = call->command->name;
    char letter[] = {'-', (char)optopt, '\0'};

    if (strncmp(word, "--", 2) != 0 && optopt > 0 && optopt < FIRST_CODE)
        word = letter;
    return fail(STATUS_WRONG_CALL, "%s %s; see tprof %s%s--help", word,
                code == ':' ? "needs a value" : "is not an option here", name, *name ? " " : "");
}

static int take_option(struct call *call, struct option_list options, int code)
{
    if (code == OPERAND_CODE)
        call->operands[call->operand_count++] = optarg;
    EACH (option, options) {
        if (code != option->letter && code != FIRST_CODE + (option - options.items))
            continue;

        const char *expected = option->value != NULL ? check_value(option, optarg) : NULL;

        if (expected != NULL)
            return fail(STATUS_WRONG_CALL, "--%s takes %s, not '%s'", option->name, expected,
                        optarg);
        if (option->value != NULL && strcmp(option->value, OPERANDS_VALUE) == 0) {
            if (call_option(call, option->name) == NULL)
                call->operands_before_option = call->operand_count;
            call->operands[call->operand_count++] = optarg;
        }
        *ARRAY_ADD(call->options) =
            (struct given_option){option->name, option->value != NULL ? optarg : ""};
    }
    return STATUS_OK;
}

static int take_view(struct call *call)
{
    struct view *view = &call->view;

    if (call->command->report == NULL && !call->command->takes_view)
        return STATUS_OK;
    /* A command may have a --to of its own, and then calls the view's --until. */
    bool own_to = false;

    for (const struct command_option *own = call->command->options; own && own->name; own++)
        own_to |= strcmp(own->name, "to") == 0;

    const char *end = own_to ? "until" : "to";

    *view = (struct view){call_option(call, "ranks"), call_number(call, "from", 0),
                          call_number(call, end, 0), call_option(call, "phase")};
    if (view->ranks != NULL && ranks_check(view->ranks) != NULL)
        return fail(STATUS_WRONG_CALL, "--ranks %s: %s", view->ranks, ranks_check(view->ranks));
    if (call_option(call, end) != NULL && view->to <= view->from)
        return fail(STATUS_WRONG_CALL, "--%s must be later than --from", end);
    return STATUS_OK;
}

int parse_call(struct call *call, int argc, char **argv)
{
    struct option_list options = list_options(call->command);
    struct option *longs = xcalloc(options.count + 1, sizeof *longs);
    char *letters = xcalloc(2 * options.count + 3, 1), *end = stpcpy(letters, "-:");
    int status = STATUS_OK, code;

    for (size_t i = 0; i < options.count; i++) {
        const struct command_option *option = &options.items[i];

        longs[i] = (struct option){option->name, option->value != NULL, NULL, FIRST_CODE + (int)i};
        if (option->letter != 0)
            end += sprintf(end, "%c%s", option->letter, option->value != NULL ? ":" : "");
    }
    /* The operands take the places of the arguments that have been read. */
    call->operands = argv + 1;
    optind = 0;
    while (status == STATUS_OK && (code = getopt_long(argc, argv, letters, longs, NULL)) != -1)
        status = code == '?' || code == ':' ? refuse_option(call, code, argv[optind - 1])
                                            : take_option(call, options, code);
    while (status == STATUS_OK && optind < argc)
        call->operands[call->operand_count++] = argv[optind++];
    free(letters);
    free(longs);
    free(options.items);
    return status != STATUS_OK ? status : take_view(call);
}
