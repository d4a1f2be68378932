/* The second archive of a result, which holds its samples. */
#include "tools/tprof/reader/totals.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static bool may_exist(const struct trace *owner, const char *name)
{
    char *path = path_beside(owner, name);
    bool found = access(path, F_OK) == 0 || !means_absent(errno);

    free(path);
    return found;
}

static bool has_files_of_samples(const struct trace *owner)
{
    return may_exist(owner, SAMPLES_ANCHOR) ||
           (owner->reader->is_own &&
            (may_exist(owner, "samples.def") || may_exist(owner, "samples/0.evt")));
}

/* Both archives count their time from the owner's first event. */
static const char *load_samples(struct trace *samples, const struct trace *owner)
{
    const char *problem = load_archive(samples);
    uint64_t end = samples->reader->offset + samples->length;

    samples->reader->offset = owner->reader->offset;
    samples->length = end > owner->reader->offset ? end - owner->reader->offset : 0;
    return problem == NULL && trace_is_summed(owner) ? totals_open(samples) : problem;
}

static struct trace *open_samples(struct trace *owner)
{
    if (owner->reader->is_samples || !has_files_of_samples(owner))
        return NULL;

    char *anchor = path_beside(owner, SAMPLES_ANCHOR);
    struct trace *samples = new_trace(owner->path, anchor);
    const char *problem = load_samples(samples, owner);

    if (problem != NULL) {
        note_read_error(owner, samples->reader->read_error);
        owner->samples_damage = problem;
        trace_close(samples);
        return NULL;
    }

    copy_view(samples, owner);
    return samples;
}

struct trace *trace_samples(struct trace *trace)
{
    if (!trace->reader->has_tried_samples)
        trace->samples = open_samples(trace);
    trace->reader->has_tried_samples = true;
    return trace->samples;
}

const struct process *unsampled_rank(const struct trace *trace)
{
    EACH (process, trace->processes)
        if (process->is_rank && property_text(&process->properties, PROPERTY_NOT_SAMPLED) != NULL)
            return process;
    return NULL;
}
