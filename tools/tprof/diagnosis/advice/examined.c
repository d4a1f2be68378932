#include "tools/tprof/diagnosis/advice/examined.h"

#include "common/base/sort.h"
#include "tools/tprof/reader/gaps.h"
#include "tools/tprof/topics/io/result.h"
#include "tools/tprof/topics/omp/thread_waits.h"
#include "tools/tprof/topics/profile/sampled/stacks.h"

#include <math.h>
#include <stdlib.h>

/* Fewer samples than this say too little about the program's own code. */
#define LEAST_SAMPLES 20
/* An open call that has lasted for less than this share of the window cannot bring about advice. */
#define SHORT_SHARE 0.05

/* `why_not` is NULL for a subject that was examined. */
static void add_subject(struct examination *examination, const char *what, const char *why_not)
{
    char *seen = examination->seen;

    if (why_not != NULL) {
        *ARRAY_ADD(examination->missed) = (struct missed_subject){what, why_not};
        return;
    }
    examination->seen = seen != NULL ? xasprintf("%s, %s", seen, what) : xstrdup(what);
    free(seen);
}

/* The totals of a long run do not tell an open call from those that have ended. */
static bool has_long_open_call(const struct waits *waits, const struct standings *standings)
{
    double limit = SHORT_SHARE * trace_seconds(standings->trace, waits->length);

    EACH (thread, standings->threads)
        if (is_in_mpi(thread) && thread->seen - thread->since > limit)
            return true;
    return false;
}

bool are_mpi_costs_known(const struct waits *waits, const struct hang *hang)
{
    bool hides_open_call =
        waits->is_estimated && hang != NULL && has_long_open_call(waits, &hang->standings);

    return waits->are_complete || (waits->are_paired && !hides_open_call);
}

static const char *why_not_mpi(const struct trace *trace, const struct waits *waits)
{
    if (gaps_of_ranks(trace) & GAP_MPI_UNSEEN)
        return why_any_mpi_unseen(trace);
    return waits->are_complete ? NULL : "a part of the run was not recorded";
}

static const char *why_not_own_code(struct trace *trace)
{
    const struct stacks *stacks = stacks_of(trace, LIBRARIES_CLOSED);

    if (unsampled_rank(trace) != NULL)
        return "sampling stood back";
    if (stacks == NULL && (gaps_of_ranks(trace) & GAP_PAUSED))
        return "recording was paused, and there are no samples";
    if (stacks == NULL)
        return "the result has no samples, which tracerun or TPROF_COLLECT=samples takes";
    return stacks->samples < LEAST_SAMPLES ? "there are too few samples" : NULL;
}

static bool has_devices(const struct trace *trace)
{
    for (size_t i = 0; i < trace->locations.count; i++)
        if (trace->locations.items[i].kind == LOCATION_DEVICE)
            return true;
    return false;
}

static bool has_plain_threads(const struct trace *trace, const struct waits *waits)
{
    for (uint32_t i = 0; i < trace->locations.count; i++)
        if (trace->locations.items[i].thread > 0 && is_worker(trace, waits, i) &&
            waits->threads[i].team_part != SERVES_TEAMS)
            return true;
    return false;
}

static bool has_plain_locks(const struct trace *trace)
{
    EACH (function, trace->functions)
        if (function->paradigm != OTF2_PARADIGM_OPENMP && activity_of(function) == ACTIVITY_LOCK)
            return true;
    return false;
}

struct examination examine(struct trace *trace, const struct overview *overview,
                           const struct hang *hang)
{
    const struct waits *waits = overview->waits;
    const char *no_openmp = overview->openmp->mean.missing, *no_mpi = why_not_mpi(trace, waits);
    struct examination examination = {.is_whole = no_mpi == NULL && no_openmp == NULL &&
                                                  !isnan(overview->whole.parallel)};

    if (trace->has_mpi && no_mpi != NULL && are_mpi_costs_known(waits, hang)) {
        add_subject(&examination, "the MPI calls that have ended", NULL);
        add_subject(&examination, "the last MPI calls", "they or their partners had not ended");
    } else if (trace->has_mpi || (gaps_of_ranks(trace) & GAP_MPI_UNSEEN)) {
        add_subject(&examination, "MPI", no_mpi);
    }
    if (overview->openmp->has_regions || no_openmp != NULL)
        add_subject(&examination, "OpenMP", no_openmp);
    if (has_plain_threads(trace, waits))
        add_subject(&examination, "locks outside OpenMP",
                    has_plain_locks(trace) ? NULL : "none was recorded, which needs -c locks");
    add_subject(&examination, "file I/O", io_was_collected(trace) ? NULL : "it was not recorded");
    add_subject(&examination, "the program's own code", why_not_own_code(trace));
    add_subject(&examination, "the sharing of CPUs",
                overview->contention.worst != NONE ? NULL : "it was not measured");
    add_subject(&examination, "GPUs", has_devices(trace) ? NULL : "no device was recorded");
    add_subject(&examination, "caches and memory bandwidth", "no advice covers them");
    /* What a paused or cut recording lacks may have had any fault. */
    if (waits->window_has_pause || (gaps_of_ranks(trace) & GAPS_THAT_CUT) ||
        (!(overview->window > 0) && (gaps_of_ranks(trace) & GAP_PAUSED))) {
        add_subject(&examination, "a part of the run",
                    gaps_of_ranks(trace) & GAPS_THAT_CUT ? "its recording has no proper end"
                                                         : "recording was paused");
        examination.is_whole = false;
    }
    if (failed_rank(trace) != NULL) {
        add_subject(&examination, "the work that was left undone", "the program has failed");
        examination.is_whole = false;
    }
    if (!(overview->window > 0)) {
        free(examination.seen);
        examination.seen = NULL;
    }
    return examination;
}

void examination_free(struct examination *examination)
{
    free(examination->seen);
    free(examination->missed.items);
}
