/* The commands of tprof. Each registers itself from its own source file:
 *
 *     static const struct command command = {.name = "io", .summary = "…", .report = report_io};
 *     REGISTER_COMMAND(command);
 *
 * and from that comes its parsing, its --help, its man page and its shell completion. */
#ifndef TPROF_CLI_COMMAND_H
#define TPROF_CLI_COMMAND_H
#include "tools/tprof/output/report.h"
#include "tools/tprof/reader/analysis.h"

enum status {
    STATUS_OK,
    STATUS_BAD_RESULT,
    STATUS_WRONG_CALL,
};

/* The value of an option that begins a second list of operands. */
#define OPERANDS_VALUE "RESULT..."

/* A list of options ends with {0}. */
struct command_option {
    const char *name;  /* after "--" */
    char letter;       /* after "-", or 0 */
    const char *value; /* what it takes, or NULL. "a|b" allows only those words, "N" only a whole
                          number, "PERCENT" and "SECONDS" only a number that is not negative */
    const char *help;
};

struct given_option {
    const char *name, *value;
};

/* One use of a command. */
struct call {
    const struct command *command;
    ARRAY(struct given_option) options; /* in the order given */
    char **operands;
    size_t operand_count;
    size_t operands_before_option; /* those before an option that takes OPERANDS_VALUE */
    struct view view;
};

struct command {
    const char *name;
    const char *summary;     /* for the list of commands: lower case, without a full stop */
    const char *description; /* paragraphs, each on one line */
    const char *operands;    /* for the usage line; NULL is "[RESULT]" */
    const struct command_option *options;

    /* A command that reports on one result has `report`. It gets --format, --top, --table and the
     * view's options, and notes on the result's gaps. `report` returns STATUS_OK, or else what
     * fail() returns. `analysis` is the one that it reads, or NULL: the page asks for those of all
     * its commands first, so that they share one pass over the events. */
    const struct analysis *analysis;
    int (*report)(const struct call *call, struct trace *trace, struct report *report);

    /* Any other command has `run`, and says which of those options it takes. */
    int (*run)(const struct call *call);
    bool takes_view, takes_format;

    bool is_distributed; /* it reads through distributed_profile, and so profits from mpirun */
};

#define REGISTER_COMMAND(entry)                                                                    \
    static const struct command *const registered_##entry                                          \
        __attribute__((section("tprof_commands"), used)) = &(entry)

/* The last value given for an option: "" if it takes none, NULL if it was not given. */
const char *call_option(const struct call *call, const char *name);
double call_number(const struct call *call, const char *name, double otherwise);

/* Prints "tprof: " and one line on standard error, and returns `status`. */
int fail(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* For `run`: opens `path`, or the default result for NULL, and applies the call's view. On failure
 * it says why and returns the status. */
int call_open(const struct call *call, const char *path, struct trace **trace);
/* For `run`, after reading and before showing anything: fails if the reading met an error. */
int check_reading(const struct trace *trace);
/* For `run`: closes a file from output_open, which may have failed and given NULL. The file is kept
 * only if `status` is STATUS_OK. Returns that status, or fails if the file could not be written. */
struct output_file;
int finish_output(struct output_file *file, const char *path, int status);
/* For `run`: prints a report as the call's options say, and returns the status. */
int call_print(const struct call *call, struct report *report);

const struct command *command_find(const char *name);

/* Makes the report of a command that has `report`, and returns the status. */
int call_report(const struct call *call, struct trace *trace, struct report *report);
/* What `tprof NAME --format json` prints, for the caller to release; NULL if there is no such
 * command. `options` holds names and values in turn and ends with NULL, or is NULL. */
json_t *command_json(const char *name, struct trace *trace, const char *const *options);

#endif
