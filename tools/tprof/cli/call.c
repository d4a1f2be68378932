/* Running a command: opening its result, making its report and printing it. */
#include "tools/tprof/cli/command.h"
#include "tools/tprof/cli/notes.h"
#include "tools/tprof/cli/result.h"
#include "tools/tprof/output/file.h"
#include "tools/tprof/reader/safe_text.h"

#include <errno.h>
#include <string.h>

int fail(int status, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *line = safe_format(format, arguments);
    va_end(arguments);

    fflush(stdout);
    fprintf(stderr, "tprof: %s\n", line);
    free(line);
    return status;
}

int check_reading(const struct trace *trace)
{
    char *error = trace_read_error(trace);
    int status = error != NULL ? fail(STATUS_BAD_RESULT, "%s", error) : STATUS_OK;

    free(error);
    return status;
}

int call_open(const struct call *call, const char *path, struct trace **trace)
{
    char *found = path == NULL ? find_default_result() : NULL, *error = NULL;
    int status = STATUS_BAD_RESULT;

    *trace = path != NULL || found != NULL ? result_open(path ? path : found, &error) : NULL;
    if (*trace != NULL) {
        bool is_valid = trace_set_view(*trace, &call->view, &error);

        status = check_reading(*trace);
        if (status == STATUS_OK && !is_valid)
            status = fail(STATUS_WRONG_CALL, "%s", error);
    } else if (error != NULL) {
        fail(status, "%s", error);
    }
    if (status != STATUS_OK) {
        trace_close(*trace);
        *trace = NULL;
    } else if (found != NULL) {
        fail(STATUS_OK, "reading %s", found);
    } else if (call->operand_count == 1) {
        result_warn_of_newer(path);
    }
    free(error);
    free(found);
    return status;
}

int finish_output(struct output_file *file, const char *path, int status)
{
    int error = file != NULL ? output_close(file, status == STATUS_OK) : errno;

    if (error == 0 || status != STATUS_OK)
        return status;
    return fail(STATUS_BAD_RESULT, "cannot write %s: %s",
                strcmp(path, "-") == 0 ? "to standard output" : path, strerror(error));
}

int call_print(const struct call *call, struct report *report)
{
    const char *table = call_option(call, "table");
    const char *format = call_option(call, "format") ?: table != NULL ? "csv" : "text";

    if (table != NULL && strcmp(format, "csv") != 0)
        return fail(STATUS_WRONG_CALL, "--table is for --format csv");
    if (strcmp(format, "text") == 0) {
        report_print_text(report, (long)call_number(call, "top", -1), stdout);
    } else if (strcmp(format, "json") == 0) {
        report_print_json(report, stdout);
    } else {
        char *keys = report_print_csv(report, table, stdout);

        if (keys != NULL) {
            fail(STATUS_WRONG_CALL, "there is no table '%s', only %s", table, keys);
            free(keys);
            return STATUS_WRONG_CALL;
        }
        fflush(stdout);
        report_print_notes(report, "tprof: ", stderr);
    }
    return STATUS_OK;
}

int call_report(const struct call *call, struct trace *trace, struct report *report)
{
    if (call->command->analysis != NULL)
        trace_want(trace, call->command->analysis);

    int status = call->command->report(call, trace, report);

    trace_check_files(trace);
    report_gaps(report, trace);
    return status;
}

json_t *command_json(const char *name, struct trace *trace, const char *const *options)
{
    struct call call = {.command = command_find(name), .view = trace->view};
    json_t *json = NULL;

    if (call.command == NULL || call.command->report == NULL)
        return NULL;
    for (; options != NULL && options[0] != NULL; options += 2)
        *ARRAY_ADD(call.options) = (struct given_option){options[0], options[1]};

    struct report *report = report_new();

    if (call_report(&call, trace, report) == STATUS_OK)
        json = json_incref(report_json(report));
    report_free(report);
    free(call.options.items);
    return json;
}
