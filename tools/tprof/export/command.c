/* tprof export: a result in the format of another tool. */
#include "tools/tprof/export/export.h"

#include "tools/tprof/cli/command.h"
#include "tools/tprof/cli/notes.h"
#include "tools/tprof/output/file.h"
#include "tools/tprof/topics/profile/sampled/stacks.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int choose_stacks(const struct call *call, struct trace *trace, struct stack_table *stacks)
{
    const char *source = call_option(call, "stacks");

    if (source == NULL && !trace_has_own_functions(trace) && stacks_with_calls(trace) != NULL)
        source = "merged";
    if (source != NULL ? strcmp(source, "samples") == 0 : !trace_has_own_functions(trace))
        *stacks = stacks_from_samples(trace);
    trace_check_files(trace);
    if (stacks->is_sampled)
        return STATUS_OK;
    if (check_reading(trace) != STATUS_OK)
        return STATUS_BAD_RESULT;
    if (source != NULL && strcmp(source, "samples") == 0 && trace->samples_damage != NULL)
        return fail(STATUS_BAD_RESULT, "the samples of %s are damaged: %s", trace->path,
                    trace->samples_damage);
    if (source != NULL && strcmp(source, "samples") == 0)
        return fail(STATUS_BAD_RESULT, "%s has no samples; tracerun takes them", trace->path);
    *stacks = source != NULL && strcmp(source, "merged") == 0 ? stacks_from_both(trace)
                                                              : stacks_from_calls(trace);
    return STATUS_OK;
}

static int export_file(const struct call *call, struct trace *trace, const char *format,
                       const char *path)
{
    bool is_perfetto = strcmp(format, "perfetto") == 0, is_pprof = strcmp(format, "pprof") == 0;
    const char *suffix = strrchr(path, '.');
    struct stack_table stacks = {0};
    int status = is_perfetto ? STATUS_OK : choose_stacks(call, trace, &stacks);

    if (status != STATUS_OK)
        return status;

    struct output_file *file =
        output_open(path, is_pprof || (suffix != NULL && strcasecmp(suffix, ".gz") == 0));

    if (file != NULL) {
        if (is_perfetto)
            write_perfetto(output_stream(file), trace);
        else if (is_pprof)
            write_pprof(output_stream(file), &stacks, trace);
        else
            write_folded(output_stream(file), &stacks);
        status = check_reading(trace);
    }
    status = finish_output(file, path, status);
    free(stacks.items);
    return status;
}

static int export_tau(struct trace *trace, const char *folder)
{
    char *first = xasprintf("%s/profile.0.0.0", folder);
    bool is_taken = access(first, F_OK) == 0;

    free(first);
    if (is_taken)
        return fail(STATUS_WRONG_CALL,
                    "%s already holds profiles, which would mix with these; name another folder",
                    folder);

    struct tau_remarks remarks;

    read_for_tau(trace);
    if (check_reading(trace) != STATUS_OK)
        return STATUS_BAD_RESULT;
    if ((mkdir(folder, 0777) != 0 && errno != EEXIST) || !write_tau(folder, trace, &remarks))
        return fail(STATUS_BAD_RESULT, "cannot write into %s: %s", folder, strerror(errno));
    if (remarks.empty_ranks > 0)
        fail(STATUS_OK,
             "TAU's tools will count the empty files of %u omitted rank%s in their means",
             remarks.empty_ranks, plural(remarks.empty_ranks));
    if (remarks.has_approximate_sizes)
        fail(STATUS_OK, "the totals of this run give the exact number and mean of each pair's "
                        "messages, but only estimates of their other figures");
    return STATUS_OK;
}

static int run_export(const struct call *call)
{
    const char *format = call_option(call, "to"), *path = call_option(call, "output");
    struct trace *trace;

    if (format == NULL || path == NULL || call->operand_count > 1)
        return fail(STATUS_WRONG_CALL,
                    "use tprof export --to perfetto|folded|pprof|tau -o PATH [RESULT]");
    if (strcmp(format, "tau") == 0 && strcmp(path, "-") == 0)
        return fail(STATUS_WRONG_CALL,
                    "tau is a folder of files, and cannot go to standard output");

    int status = call_open(call, call->operand_count > 0 ? call->operands[0] : NULL, &trace);

    if (status != STATUS_OK)
        return status;
    status = strcmp(format, "tau") == 0 ? export_tau(trace, path)
                                        : export_file(call, trace, format, path);
    if (status == STATUS_OK) {
        struct report *notes = report_new();

        report_gaps(notes, trace);
        report_print_notes(notes, "tprof: ", stderr);
        report_free(notes);
    }
    trace_close(trace);
    return status;
}

static const struct command export = {
    .name = "export",
    .summary = "write the result for Perfetto, flame graph tools, Google's pprof or ParaProf",
    .description =
        "perfetto is a timeline in JSON with an arrow for each message, for ui.perfetto.dev. "
        "folded "
        "has a line for each call stack with its microseconds, for flamegraph.pl or speedscope. "
        "pprof is for go tool pprof. tau is a folder of profile.N.0.T files with call paths and "
        "message sizes, for ParaProf.\n"
        "A PATH of - is standard output, and one that ends in .gz is compressed. As --to names the "
        "format here, a time window ends at --until.",
    .options =
        (const struct command_option[]){
            {"to", 0, "perfetto|folded|pprof|tau", "the format"},
            {"output", 'o', "PATH", "the file to write, or the folder for tau"},
            {"stacks", 0, "calls|samples|merged",
             "what folded and pprof hold; the default is calls, or the one tree of both if no "
             "function was instrumented"},
            {"until", 0, "SECONDS", "only until this long after the run's start"},
            {0}},
    .run = run_export,
    .takes_view = true};
REGISTER_COMMAND(export);
