/* TAU's profile.N.C.T, for ParaProf and pprof. */
#include "common/base/sort.h"
#include "tools/tprof/export/export.h"
#include "tools/tprof/topics/profile/profile.h"

#include <inttypes.h>

static void write_row(FILE *out, const struct trace *trace, const struct profile_row *row)
{
    const struct function *function = &trace->functions.items[row->function];

    /* The format cannot escape a quote. */
    fputc('"', out);
    for (const char *at = function->label; *at != '\0'; at++)
        fputc(*at == '"' ? '\'' : *at, out);
    fprintf(out, "\" %" PRIu64 " %" PRIu64 " %.16G %.16G 0 GROUP=\"%s\"\n", row->calls, row->subrs,
            (double)(row->exclusive * 1e6L / trace->ticks_per_second),
            (double)(row->inclusive * 1e6L / trace->ticks_per_second),
            function->paradigm == OTF2_PARADIGM_MPI ? "MPI" : "TAU_DEFAULT");
}

static bool write_thread(const char *folder, const struct trace *trace, uint32_t node,
                         uint32_t thread, const struct thread_profile *profile)
{
    char *path = xasprintf("%s/profile.%u.0.%u", folder, node, thread);
    FILE *out = fopen(path, "w");

    free(path);
    if (out == NULL)
        return false;
    fprintf(out, "%zu templated_functions_MULTI_TIME\n# Name Calls Subrs Excl Incl ProfileCalls\n",
            profile->count);
    for (size_t i = 0; i < profile->count; i++)
        write_row(out, trace, &profile->rows[i]);
    fputs("0 aggregates\n", out);

    bool failed = ferror(out);

    return fclose(out) == 0 && !failed;
}

bool write_tau(const char *folder, struct trace *trace)
{
    const struct profile *profile = trace_result(trace, &profile_analysis);
    uint32_t next = 0;

    EACH (thread, profile->threads) {
        const struct location *location = &trace->locations.items[thread->location];

        /* pprof stops at the first missing number, so a rank that is left out gets an empty file.
         */
        for (; next < location->rank; next++)
            if (!write_thread(folder, trace, next, 0, &(struct thread_profile){0}))
                return false;
        next = location->rank + 1;
        if (!write_thread(folder, trace, location->rank, location->thread, thread))
            return false;
    }
    return true;
}
