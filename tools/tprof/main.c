/* tprof: finds the command, parses its options and runs it. */
#include "config.h"
#include "tools/tprof/cli/help.h"
#include "tools/tprof/cli/options.h"
#include "tools/tprof/output/file.h"
#include "tools/tprof/topics/profile/distributed/distributed.h"

#include <string.h>

static int run_report(const struct call *call)
{
    struct trace *trace;

    if (call->operand_count > 1 && call->command->operands == NULL)
        return fail(STATUS_WRONG_CALL,
                    "%s reads one result, but %zu are named; see tprof %s --help",
                    call->command->name, call->operand_count, call->command->name);

    int status = call_open(call, call->operand_count > 0 ? call->operands[0] : NULL, &trace);

    if (status != STATUS_OK)
        return status;

    struct report *report = report_new();

    status = call_report(call, trace, report) ?: check_reading(trace) ?: call_print(call, report);
    report_free(report);
    trace_close(trace);
    return status;
}

static int run(const struct call *call)
{
    if (call_option(call, "help") != NULL)
        print_help(call->command);
    else if (call_option(call, "version") != NULL)
        puts(PACKAGE_STRING);
    else
        return call->command->run != NULL ? call->command->run(call) : run_report(call);
    return STATUS_OK;
}

static int check_stdout(int status)
{
    int error = stdout_error();

    return error != 0 ? fail(STATUS_BAD_RESULT, "cannot write the report: %s", strerror(error))
                      : status;
}

int main(int argc, char **argv)
{
    stdout_begin();
    if (argc == 3 && strcmp(argv[1], "--write-manual") == 0)
        return write_manual(argv[2]);
    if (argc > 1 && strcmp(argv[1], "help") == 0) {
        print_help(command_find(argc > 2 ? argv[2] : "") ?: command_find(""));
        return check_stdout(STATUS_OK);
    }

    const struct command *named = argc > 1 && *argv[1] != '\0' ? command_find(argv[1]) : NULL;
    struct call call = {.command = named != NULL ? named : command_find("")};

    if (!distributed_begin(argv, call.command->is_distributed))
        return STATUS_OK;

    int status = check_stdout(parse_call(&call, argc - (named != NULL), argv + (named != NULL))
                                  ?: run(&call));

    free(call.options.items);
    distributed_end();
    return status;
}
