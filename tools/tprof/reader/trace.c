/* Opening and closing a trace. */
#include "common/base/files.h"
#include "tools/tprof/reader/eztrace.h"
#include "tools/tprof/reader/safe_text.h"
#include "tools/tprof/reader/stream.h"
#include "tools/tprof/reader/totals.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

const char *trace_keep_text(struct trace *trace, const char *text)
{
    char *safe = safe_text(text);
    uint32_t id = intern_text(&trace->reader->texts, safe);

    free(safe);
    return intern_key(&trace->reader->texts, id);
}

const char *keep_and_free(struct trace *trace, char *text)
{
    const char *kept = trace_keep_text(trace, text);

    free(text);
    return kept;
}

const char *string_of(const struct trace *trace, OTF2_StringRef id)
{
    uint32_t index = index_of(trace, ID_STRING, id);

    return index != NONE ? trace->reader->strings.items[index] : "";
}

const char *trace_site_text(const struct trace *trace, uint32_t site)
{
    return site != NONE ? trace->reader->site_texts.items[site] : NULL;
}

const char *trace_comm_text(const struct trace *trace, uint32_t comm)
{
    return comm != NONE ? trace->comms.items[comm].name : NULL;
}

uint32_t trace_find_attribute(const struct trace *trace, const char *name)
{
    for (uint32_t i = 0; i < trace->attributes.count; i++)
        if (strcmp(trace->attributes.items[i], name) == 0)
            return i;
    return NONE;
}

char *path_beside(const struct trace *trace, const char *name)
{
    return xasprintf("%.*s%s", (int)(basename(trace->anchor) - trace->anchor), trace->anchor, name);
}

static const char *load_definitions(struct trace *trace)
{
    struct stat status;

    if (stat(trace->anchor, &status) != 0) {
        note_read_error(trace, means_absent(errno) ? 0 : errno);
        return "its anchor file is missing";
    }
    if (!S_ISREG(status.st_mode) || status.st_size == 0)
        return "its anchor file is empty";
    trace->reader->stem =
        xasprintf("%.*s", (int)(strlen(trace->anchor) - strlen(ANCHOR_SUFFIX)), trace->anchor);
    return read_definitions(trace);
}

const char *load_archive(struct trace *trace)
{
    OTF2_ErrorCallback previous = otf2_catch_errors();
    const char *problem = load_definitions(trace);

    note_read_error(trace, otf2_take_error());
    otf2_release_errors(previous);
    return trace->reader->read_error != 0 ? strerror(trace->reader->read_error) : problem;
}

struct trace *new_trace(const char *path, char *anchor)
{
    struct trace *trace = xcalloc(1, sizeof *trace);

    trace->path = xstrdup(path);
    trace->anchor = anchor;
    trace->reader = xcalloc(1, sizeof *trace->reader);
    trace->reader->is_samples = strcmp(basename(anchor), SAMPLES_ANCHOR) == 0;
    trace->reader->shares = 1;
    pthread_mutex_init(&trace->reader->lock, NULL);
    return trace;
}

char *trace_read_error(const struct trace *trace)
{
    int error = trace->reader->read_error;

    if (error == 0)
        return trace->samples != NULL ? trace_read_error(trace->samples) : NULL;
    return xasprintf("cannot read %s: %s", trace->path, strerror(error));
}

struct trace *trace_open_anchor(const char *path, char *anchor, char *scratch, char **error)
{
    struct trace *trace = new_trace(path, anchor);
    const char *problem = load_archive(trace);

    if (problem == NULL &&
        strcmp(property_text(&trace->properties, PROPERTY_FORMAT) ?: "", FORMAT_SUMMED) == 0)
        problem = totals_open(trace);
    if (problem == NULL && trace->reader->is_eztrace)
        eztrace_survey(trace);
    trace->reader->scratch = scratch;
    if (problem == NULL)
        return trace;
    *error = trace_read_error(trace)
                 ?: xasprintf("cannot read %s: %s; copy the result again, or repeat the run", path,
                              problem);
    trace_close(trace);
    return NULL;
}

struct trace *trace_open(const char *path, char **error)
{
    char *anchor = find_anchor(path, error);

    return anchor != NULL ? trace_open_anchor(path, anchor, NULL, error) : NULL;
}

static void free_all(void *const *blocks, size_t count)
{
    for (size_t i = 0; i < count; i++)
        free(blocks[i]);
}

static void free_reader(struct reader *reader)
{
    void *const blocks[] = {reader->stem,
                            reader->scratch,
                            reader->shifts,
                            reader->strings.items,
                            reader->nodes.items,
                            reader->io_layers.items,

                            reader->site_texts.items,
                            reader->attribute_ids.items,
                            reader->raw_processes.items,
                            reader->groups.items,
                            reader->dimensions.items,
                            reader->metric_classes.items,
                            reader->jobs.items,
                            reader->paths.items,
                            reader};

    EACH (group, reader->groups) {
        free(group->members);
        free(group->group.members);
    }
    EACH (class, reader->metric_classes)
        free(class->members);
    for (int kind = 0; kind < ID_KINDS; kind++)
        map_free(&reader->ids[kind].others);
    map_free(&reader->path_index);
    intern_free(&reader->texts);
    totals_close(reader->totals);
    free_task_runs(reader->task_runs);
    if (reader->scratch != NULL)
        remove_tree(reader->scratch);
    free_all(blocks, COUNT_OF(blocks));
}

void trace_close(struct trace *trace)
{
    if (trace == NULL)
        return;

    void *const blocks[] = {trace->path,
                            trace->anchor,
                            trace->properties.items,
                            trace->hosts.items,
                            trace->processes.items,
                            trace->locations.items,
                            trace->functions.items,
                            trace->regions.items,
                            trace->sites.items,
                            trace->comms.items,
                            trace->windows.items,
                            trace->files.items,
                            trace->handles.items,
                            trace->metrics.items,
                            trace->contexts.items,
                            trace->samplers.items,
                            trace->attributes.items,

                            trace};

    forget_results(trace);
    free_view(trace);
    trace_close(trace->samples);
    EACH (process, trace->processes)
        free(process->properties.items);
    EACH (location, trace->locations)
        free(location->properties.items);
    EACH (comm, trace->comms)
        free(comm->grid.items);
    EACH (context, trace->contexts)
        free(context->properties.items);
    free_reader(trace->reader);
    free_all(blocks, COUNT_OF(blocks));
}
