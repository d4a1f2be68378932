/* Finds the processes that communicate through calls that were not recorded, and says why. */
#include "tools/tprof/reader/gaps.h"
#include "tools/tprof/reader/reader.h"

#include <string.h>

/* Starting and ending a pause takes time too. */
#define WHOLLY_PAUSED 0.999

/* The beginnings of the file names of libraries through which processes communicate beside MPI. */
static const struct {
    const char *file, *reason;
} RUNTIMES[] = {{"/liboshmem.so", "the program uses OpenSHMEM, whose calls tprof does not record"},
                {"/libsma.so", "the program uses OpenSHMEM, whose calls tprof does not record"},
                {"/libnvshmem", "the program uses NVSHMEM, whose calls tprof does not record"},
                {"/libgasnet", "the program uses GASNet, whose calls tprof does not record"}};

static const char *other_runtime(const struct process *process)
{
    EACH (property, process->properties) {
        if (strcmp(property->name, PROPERTY_LIBRARIES) != 0)
            continue;
        for (size_t i = 0; i < COUNT_OF(RUNTIMES); i++)
            if (strstr(property->text, RUNTIMES[i].file) != NULL)
                return RUNTIMES[i].reason;
    }
    return NULL;
}

static bool collects_mpi(const struct process *process)
{
    const char *names = property_text(&process->properties, PROPERTY_COLLECTORS);
    char *list = xasprintf(",%s,", names ?: "mpi");
    bool is_listed = strstr(list, ",mpi,") != NULL;

    free(list);
    return is_listed;
}

/* What the recorder feared is void if it found MPI's ranks after all. */
static const char *recorded_reason(const struct trace *trace)
{
    const char *reason = NULL;

    EACH (process, trace->processes)
        reason = reason ?: property_text(&process->properties, PROPERTY_MPI_UNSEEN);
    return trace->has_mpi ? NULL : reason;
}

void find_unseen_mpi(struct trace *trace)
{
    const char *of_run = recorded_reason(trace);

    EACH (process, trace->processes) {
        if (!process->recorded)
            continue;
        if (trace->has_mpi && process->is_rank && !collects_mpi(process))
            process->mpi_unseen = "--collect -mpi turned its recording off";
        else
            process->mpi_unseen = other_runtime(process) ?: process->is_rank ? of_run : NULL;
    }
}

static bool is_wholly_paused(const struct trace *trace, const struct process *process)
{
    double paused = paused_seconds(trace, process);
    uint64_t first, last;

    if (paused == 0)
        return false;
    process_span(trace, process, &first, &last);
    return first < last && paused >= WHOLLY_PAUSED * trace_seconds(trace, (double)(last - first));
}

const char *why_mpi_unseen(const struct trace *trace, const struct process *process)
{
    if (process->mpi_unseen == NULL && trace->has_mpi && process->is_rank &&
        is_wholly_paused(trace, process))
        return "recording was paused all the time";
    return process->mpi_unseen;
}

const char *why_any_mpi_unseen(const struct trace *trace)
{
    const char *reason = NULL;

    EACH (process, trace->processes)
        reason = reason ?: why_mpi_unseen(trace, process);
    return reason;
}
