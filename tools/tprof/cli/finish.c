/* tprof finish: completes the archive of a run that died, or joins the results of one launch. */
#include "tools/tprof/cli/command.h"
#include "tools/tprof/cli/result.h"
#include "tools/tprof/reader/analysis.h"
#include "tools/tprof/reader/gaps.h"

static int check_files(struct trace *trace)
{
    trace_check_files(trace);

    int status = check_reading(trace);

    if (status == STATUS_OK && (gaps_of_trace(trace) & GAP_DAMAGED || has_damaged_samples(trace)))
        return fail(STATUS_BAD_RESULT, "%s is damaged; tprof info says how", trace->path);
    return status;
}

static int finish_folders(const struct call *call, const char *const *folders, size_t count)
{
    struct trace *trace;
    char *error = NULL;

    if (!result_finish(folders, count, &error)) {
        fail(STATUS_BAD_RESULT, "%s", error);
        free(error);
        return STATUS_BAD_RESULT;
    }

    int status = call_open(call, folders[0], &trace);

    if (status == STATUS_OK)
        status = check_files(trace);
    if (status == STATUS_OK)
        fail(STATUS_OK, "%s is finished", folders[0]);
    trace_close(trace);
    return status;
}

static int run_finish(const struct call *call)
{
    if (call->operand_count > 0)
        return finish_folders(call, (const char *const *)call->operands, call->operand_count);

    char *found = find_default_result();
    int status = found ? finish_folders(call, (const char *[]){found}, 1) : STATUS_BAD_RESULT;

    free(found);
    return status;
}

static const struct command finish = {
    .name = "finish",
    .summary = "complete a dead run's archive, or join the results of one launch",
    .description =
        "Takes your word that the run is over, and turns what it recorded into a whole archive. "
        "Other commands do this by themselves when they can tell that the run's processes are "
        "gone, which they cannot for another host.\n"
        "Without a shared file system each host leaves a folder of its own, and under an unknown "
        "launcher each rank does. Name them all: they are joined into the first, and the others "
        "are left as they are. Results of different launches are refused. The default is "
        "$TPROF_DIR, else the newest result in the current folder.",
    .operands = "[FOLDER...]",
    .run = run_finish};
REGISTER_COMMAND(finish);
