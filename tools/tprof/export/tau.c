/* TAU's profile.N.C.T, for ParaProf and pprof. */
#include "common/base/sort.h"
#include "tools/tprof/export/export.h"
#include "tools/tprof/output/file.h"
#include "tools/tprof/output/pprof.h"
#include "tools/tprof/topics/profile/sampled/functions.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <unistd.h>

/* The format must have a count, and TAU's is that of the samples: here one for each millisecond. */
static void write_sampled_row(FILE *out, const struct trace *trace, const struct sampled_row *row)
{
    pprof_quote(out, SAMPLE_PREFIX, trace->functions.items[row->function].name);
    fprintf(out, " %.0f 0 %.0f %.0f 0 GROUP=\"TAU_SAMPLE\"\n", fmax(1, row->seconds * 1e3),
            row->seconds * 1e6, row->seconds * 1e6);
}

static void write_row(FILE *out, const struct trace *trace, const struct profile_row *row)
{
    const struct function *function = &trace->functions.items[row->function];
    /* A call that began before the view has time but no count, and pprof hides such a row. */
    uint64_t calls = row->calls > 0 ? row->calls : 1;

    pprof_quote(out, "", function->label);
    fprintf(out, " %" PRIu64 " %" PRIu64 " %.16G %.16G 0 GROUP=\"%s\"\n", calls, row->subrs,
            (double)(row->exclusive * 1e6L / trace->ticks_per_second),
            (double)(row->inclusive * 1e6L / trace->ticks_per_second),
            function->paradigm == OTF2_PARADIGM_MPI ? "MPI" : "TAU_DEFAULT");
}

struct tau_file {
    char *path;
    const struct thread_profile *profile;
    sampled_rows sampled;
};

/* Returns 0 or an errno. */
static int write_file(const struct tau_file *tau, const struct trace *trace)
{
    struct output_file *file = output_open(tau->path, false);

    if (file == NULL)
        return errno;

    FILE *out = output_stream(file);

    fprintf(out, "%zu templated_functions_MULTI_TIME\n# Name Calls Subrs Excl Incl ProfileCalls\n",
            tau->profile->count + tau->sampled.count);
    for (size_t i = 0; i < tau->profile->count; i++)
        write_row(out, trace, &tau->profile->rows[i]);
    EACH (row, tau->sampled)
        write_sampled_row(out, trace, row);
    fputs("0 aggregates\n", out);
    return output_close(file, true);
}

bool write_tau(const char *folder, struct trace *trace, const struct profile *profile,
               uint32_t *empty_ranks)
{
    static const struct thread_profile EMPTY;
    struct sampled_profile sampled = sampled_profile(trace, profile);
    ARRAY(struct tau_file) files = {0};
    uint32_t next = 0;
    int error = 0;

    EACH (thread, profile->threads) {
        const struct location *location = &trace->locations.items[thread->location];

        /* pprof stops at the first missing number, so a rank that is left out gets an empty file.
         */
        for (; next < location->rank; next++, ++*empty_ranks)
            *ARRAY_ADD(files) =
                (struct tau_file){xasprintf("%s/profile.%u.0.0", folder, next), .profile = &EMPTY};
        next = location->rank + 1;
        *ARRAY_ADD(files) = (struct tau_file){
            xasprintf("%s/profile.%u.0.%u", folder, location->rank, location->thread), thread,
            sampled.threads[thread - profile->threads.items]};
    }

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
