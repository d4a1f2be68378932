/* The second archive of a result, which holds its samples. */
#include "tools/tprof/reader/reader.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* The path of a file beside the anchor, to free. */
static char *beside(const struct trace *owner, const char *name)
{
    return xasprintf("%.*s%s", (int)(basename(owner->anchor) - owner->anchor), owner->anchor, name);
}

static bool may_exist(const struct trace *owner, const char *name)
{
    char *path = beside(owner, name);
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

static struct trace *open_samples(struct trace *owner)
{
    if (strcmp(basename(owner->anchor), SAMPLES_ANCHOR) == 0 || !has_files_of_samples(owner))
        return NULL;

    char *anchor = beside(owner, SAMPLES_ANCHOR);
    struct trace *samples = new_trace(owner->path, anchor);
    const char *problem = load_trace(samples);

    if (problem != NULL) {
        note_read_error(owner, samples->reader->read_error);
        owner->samples_damage = problem;
        trace_close(samples);
        return NULL;
    }

    uint64_t end = samples->reader->offset + samples->length;

    samples->reader->offset = owner->reader->offset;
    samples->length = end > owner->reader->offset ? end - owner->reader->offset : 0;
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
