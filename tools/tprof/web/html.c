/* tprof html: the whole report as one file. */
#include "tools/tprof/cli/command.h"
#include "tools/tprof/diagnosis/compare/diff.h"
#include "tools/tprof/output/file.h"
#include "tools/tprof/web/content.h"

#include <stdlib.h>
#include <string.h>

#define DEFAULT_FILE "tprof-report.html"

static int write_file(const struct content *content, const char *path)
{
    struct output_file *file = output_open(path, false);
    int status = STATUS_OK;

    if (file != NULL)
        content_write(content, output_stream(file));
    for (size_t i = 0; file != NULL && i < MAX_RUNS && content->runs[i] != NULL; i++)
        status = status ?: check_reading(content->runs[i]->trace);
    status = finish_output(file, path, status);
    if (status != STATUS_OK || strcmp(path, "-") == 0)
        return status;
    return fail(STATUS_OK, "wrote %s; open it in a browser", path);
}

static int run_html(const struct call *call)
{
    struct shown_run first = {0}, second = {0};
    struct content content = {.runs = {&first, call->operand_count > 1 ? &second : NULL},
                              .has_source = call_option(call, "no-source") == NULL};

    if (call->operand_count > MAX_RUNS)
        return fail(STATUS_WRONG_CALL, "html shows one result or compares two, but %zu are named",
                    call->operand_count);

    int status =
        call->operand_count > 1
            ? open_to_compare(call, &first.trace, &second.trace)
            : call_open(call, call->operand_count > 0 ? call->operands[0] : NULL, &first.trace);

    if (status == STATUS_OK)
        status = write_file(&content, call_option(call, "output") ?: DEFAULT_FILE);
    shown_run_close(&first);
    shown_run_close(&second);
    return status;
}

static const struct command html = {
    .name = "html",
    .summary = "write the whole report as one page for a browser",
    .description =
        "Writes one HTML file with the overview, the timeline, the functions, MPI, OpenMP, I/O and "
        "whatever else was collected. It needs no server and makes no network request. With two "
        "results it compares them, and holds the report of each.\n"
        "The file is at most 10 MB, so the timeline of a large trace is reduced. --from, --to and "
        "--ranks give a part of it in more detail, and tprof serve gives all of it.",
    .operands = "[RESULT | BEFORE AFTER]",
    .options =
        (const struct command_option[]){
            {"output", 'o', "FILE",
             "where to write; the default is " DEFAULT_FILE ", and - is "
             "standard output"},
            {"no-source", 0, NULL, "leave out the source code of sampled functions"},
            {0}},
    .run = run_html,
    .takes_view = true};
REGISTER_COMMAND(html);
