/* Opening and closing a trace. */
#include "tools/tprof/reader/safe_text.h"
#include "tools/tprof/reader/stream.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char SUFFIX[] = ".otf2";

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

uint32_t trace_find_function(const struct trace *trace, const char *name)
{
    for (uint32_t i = 0; i < trace->functions.count; i++)
        if (strcmp(trace->functions.items[i].name, name) == 0)
            return i;
    return NONE;
}

uint32_t trace_find_attribute(const struct trace *trace, const char *name)
{
    for (uint32_t i = 0; i < trace->attributes.count; i++)
        if (strcmp(trace->attributes.items[i], name) == 0)
            return i;
    return NONE;
}

static bool has_suffix(const char *path)
{
    size_t length = strlen(path);

    return length >= sizeof SUFFIX && strcmp(path + length - strlen(SUFFIX), SUFFIX) == 0;
}

/* Another tool may name its anchor as it likes. */
static char *only_anchor_in(const char *folder)
{
    DIR *entries = opendir(folder);
    char *anchor = NULL;
    int count = 0;

    if (entries == NULL)
        return NULL;
    for (const struct dirent *entry; (entry = readdir(entries)) != NULL;)
        if (has_suffix(entry->d_name) && count++ == 0)
            anchor = xasprintf("%s/%s", folder, entry->d_name);
    closedir(entries);
    if (count == 1)
        return anchor;
    free(anchor);
    return NULL;
}

static char *anchor_of_folder(struct trace *trace, char **error)
{
    if (archive_has_spool(trace->path))
        return archive_open(trace->path, &trace->reader->archive, error)
                   ? xstrdup(trace->reader->archive.anchor)
                   : NULL;

    char *anchor = xasprintf("%s/traces.otf2", trace->path);

    if (access(anchor, F_OK) == 0 || errno == EACCES)
        return anchor;
    free(anchor);
    anchor = only_anchor_in(trace->path);
    if (anchor == NULL)
        *error = xasprintf("%s holds no traces.otf2; name a result folder or an OTF2 anchor file",
                           trace->path);
    return anchor;
}

static char *find_anchor(struct trace *trace, char **error)
{
    struct stat status;

    if (stat(trace->path, &status) != 0)
        *error = xasprintf("%s: %s; name a result folder or an OTF2 anchor file", trace->path,
                           strerror(errno));
    else if (S_ISDIR(status.st_mode))
        return anchor_of_folder(trace, error);
    else if (!has_suffix(trace->path))
        *error = xasprintf("%s is no result; name a result folder or its traces.otf2", trace->path);
    else
        return xstrdup(trace->path);
    return NULL;
}

static const char *load(struct trace *trace)
{
    struct stat status;

    if (stat(trace->anchor, &status) != 0 || access(trace->anchor, R_OK) != 0)
        return strerror(errno);
    if (!S_ISREG(status.st_mode) || status.st_size == 0)
        return "its anchor file is empty";
    trace->reader->stem =
        xasprintf("%.*s", (int)(strlen(trace->anchor) - strlen(SUFFIX)), trace->anchor);
    return read_definitions(trace);
}

struct trace *trace_open(const char *path, char **error)
{
    struct trace *trace = xcalloc(1, sizeof *trace);

    trace->path = xstrdup(path);
    trace->reader = xcalloc(1, sizeof *trace->reader);
    trace->reader->shares = 1;
    pthread_mutex_init(&trace->reader->lock, NULL);
    trace->anchor = find_anchor(trace, error);
    if (trace->anchor != NULL) {
        const char *problem = load(trace);

        if (problem == NULL)
            return trace;
        *error = xasprintf("cannot read %s: %s; copy the result again, or repeat the run", path,
                           problem);
    }
    trace_close(trace);
    return NULL;
}

static struct trace *open_companion(struct trace *owner, const char *name)
{
    int folder = (int)(basename(owner->anchor) - owner->anchor);
    char *path = xasprintf("%.*s%s%s", folder, owner->anchor, name, SUFFIX), *error = NULL;
    struct trace *trace = trace_open(path, &error);

    if (trace != NULL) {
        uint64_t end = trace->reader->offset + trace->length;

        trace->reader->owner = owner;
        trace->reader->offset = owner->reader->offset;
        trace->length = end > owner->reader->offset ? end - owner->reader->offset : 0;
        follow_owner(trace);
    }
    free(error);
    free(path);
    return trace;
}

struct trace *trace_companion(struct trace *trace, const char *name)
{
    EACH (companion, trace->companions)
        if (strcmp(companion->name, name) == 0)
            return companion->trace;

    struct companion companion = {xstrdup(name), open_companion(trace, name)};

    *ARRAY_ADD(trace->companions) = companion;
    return companion.trace;
}

static void free_all(void *const *blocks, size_t count)
{
    for (size_t i = 0; i < count; i++)
        free(blocks[i]);
}

static void free_reader(struct reader *reader)
{
    void *const blocks[] = {reader->stem,
                            reader->strings.items,
                            reader->nodes.items,
                            reader->io_layers.items,
                            reader->parameters.items,
                            reader->site_texts.items,
                            reader->attribute_ids.items,
                            reader->raw_processes.items,
                            reader->groups.items,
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
        map_free(&reader->ids[kind]);
    map_free(&reader->path_index);
    intern_free(&reader->texts);
    free_task_runs(reader->task_runs);
    if (reader->archive.anchor != NULL)
        archive_close(&reader->archive);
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
                            trace->companions.items,
                            trace};

    forget_results(trace);
    free_view(trace);
    EACH (companion, trace->companions) {
        trace_close(companion->trace);
        free(companion->name);
    }
    EACH (process, trace->processes)
        free(process->properties.items);
    EACH (location, trace->locations)
        free(location->properties.items);
    EACH (file, trace->files)
        free(file->properties.items);
    EACH (context, trace->contexts)
        free(context->properties.items);
    free_reader(trace->reader);
    free_all(blocks, COUNT_OF(blocks));
}
