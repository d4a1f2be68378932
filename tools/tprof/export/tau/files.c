/* TAU's profile.N.C.T, for ParaProf and pprof: the flat profile, and then call paths and messages.
 */
#include "common/base/sort.h"
#include "tools/tprof/export/export.h"
#include "tools/tprof/export/tau/messages.h"
#include "tools/tprof/export/tau/paths.h"
#include "tools/tprof/output/file.h"
#include "tools/tprof/topics/profile/sampled/functions.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <unistd.h>

/* The format must have a count, and TAU's is that of the samples: here one for each millisecond. */
static char *sampled_line(const struct trace *trace, const struct sampled_row *row)
{
    char *name = tau_name(SAMPLE_PREFIX, trace->functions.items[row->function].name);
    char *line = xasprintf("\"%s\" %.0f 0 %.0f %.0f 0 GROUP=\"TAU_SAMPLE\"", name,
                           fmax(1, row->seconds * 1e3), row->seconds * 1e6, row->seconds * 1e6);

    free(name);
    return line;
}

static char *flat_line(const struct trace *trace, const struct profile_row *row)
{
    const struct function *function = &trace->functions.items[row->function];
    /* A call that began before the view has time but no count, and pprof hides such a row. */
    uint64_t calls = row->calls > 0 ? row->calls : 1;
    char *name = tau_name("", function->label);
    char *line = xasprintf("\"%s\" %" PRIu64 " %" PRIu64 " %.16G %.16G 0 GROUP=\"%s\"", name, calls,
                           row->subrs, (double)(row->exclusive * 1e6L / trace->ticks_per_second),
                           (double)(row->inclusive * 1e6L / trace->ticks_per_second),
                           function->paradigm == OTF2_PARADIGM_MPI ? "MPI" : "TAU_DEFAULT");

    free(name);
    return line;
}

struct tau_file {
    char *path;
    const struct thread_profile *profile; /* NULL for a rank that is left out */
    sampled_rows sampled;
};

typedef ARRAY(struct tau_file) tau_files;

static void write_profile(FILE *out, const struct tau_file *tau, struct trace *trace)
{
    const struct process *process = NULL;
    tau_lines functions = {0}, events = {0};

    if (tau->profile != NULL) {
        const struct location *location = &trace->locations.items[tau->profile->location];

        process = &trace->processes.items[location->process];
        for (size_t i = 0; i < tau->profile->count; i++)
            *ARRAY_ADD(functions) = flat_line(trace, &tau->profile->rows[i]);
        EACH (row, tau->sampled)
            *ARRAY_ADD(functions) = sampled_line(trace, row);
        tau_add_paths(&functions, trace, tau->profile);
        if (location->thread == 0)
            tau_add_messages(&events, trace, location->process);
    }
    fprintf(out, "%zu templated_functions_MULTI_TIME\n# Name Calls Subrs Excl Incl ProfileCalls # ",
            functions.count);
    tau_write_metadata(out, trace, process);
    fputc('\n', out);
    tau_lines_write(&functions, out);
    fputs("0 aggregates\n", out);
    if (events.count > 0)
        fprintf(out, "%zu userevents\n# eventname numevents max min mean sumsqr\n", events.count);
    tau_lines_write(&events, out);
}

/* Returns 0 or an errno. */
static int write_file(const struct tau_file *tau, struct trace *trace)
{
    struct output_file *file = output_open(tau->path, false);

    if (file == NULL)
        return errno;
    write_profile(output_stream(file), tau, trace);
    return output_close(file, true);
}

/* pprof stops at the first missing number, and ParaProf's matrix has only the ranks with a file. So
 * a rank that is left out gets an empty one. Returns how many it adds. */
static uint32_t add_empty_files(tau_files *files, const char *folder, uint32_t first, uint32_t end)
{
    for (uint32_t rank = first; rank < end; rank++)
        *ARRAY_ADD(*files) =
            (struct tau_file){.path = xasprintf("%s/profile.%u.0.0", folder, rank)};
    return end > first ? end - first : 0;
}

void read_for_tau(struct trace *trace)
{
    trace_want(trace, &profile_analysis);
    trace_want(trace, &tau_paths_analysis);
    trace_want(trace, &tau_messages_analysis);
    trace_read(trace);
    stacks_with_calls(trace);
}

bool write_tau(const char *folder, struct trace *trace, struct tau_remarks *remarks)
{
    const struct profile *profile = trace_result(trace, &profile_analysis);
    const struct tau_messages *messages = trace_result(trace, &tau_messages_analysis);
    struct sampled_profile sampled = sampled_profile(trace, profile);
    tau_files files = {0};
    uint32_t next = 0;
    int error = 0;

    *remarks = (struct tau_remarks){.has_approximate_sizes = messages->is_approximate};
    EACH (thread, profile->threads) {
        const struct location *location = &trace->locations.items[thread->location];

        remarks->empty_ranks += add_empty_files(&files, folder, next, location->rank);
        next = location->rank + 1;
        *ARRAY_ADD(files) = (struct tau_file){
            xasprintf("%s/profile.%u.0.%u", folder, location->rank, location->thread), thread,
            sampled.threads[thread - profile->threads.items]};
    }
    remarks->empty_ranks += add_empty_files(&files, folder, next, messages->receivers);

    /* pprof starts with the first file, so that is written last. */
    size_t left = files.count;

    while (left > 0 && (error = write_file(&files.items[left - 1], trace)) == 0)
        left--;
    for (size_t i = 0; i < files.count; i++) {
        if (error != 0 && i >= left)
            unlink(files.items[i].path);
        free(files.items[i].path);
    }
    free(files.items);
    sampled_profile_free(&sampled);
    errno = error;
    return error == 0;
}
