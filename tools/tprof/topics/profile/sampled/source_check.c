#include "tools/tprof/topics/profile/sampled/source_check.h"

#include "common/base/sort.h"
#include "common/format/names.h"
#include "common/symbols/source_checksum.h"

#include <stdlib.h>
#include <sys/stat.h>

/* Returns the value of the file's PROPERTY_SOURCE, or NULL. */
static const char *stored_for(const struct trace *samples, const char *file)
{
    if (samples->processes.count == 0)
        return NULL;
    EACH (property, samples->processes.items[0].properties) {
        const char *space =
            strcmp(property->name, PROPERTY_SOURCE) == 0 ? strchr(property->text, ' ') : NULL;

        if (space != NULL && strcmp(space + 1, file) == 0)
            return property->text;
    }
    return NULL;
}

static bool is_newer_than_run(const struct trace *samples, const char *path)
{
    uint64_t run_began = samples->realtime / 1000000000;
    struct stat status;

    return run_began != 0 && stat(path, &status) == 0 && (uint64_t)status.st_mtime > run_began;
}

enum source_state source_check(const struct trace *samples, const char *file, const char *path,
                               const char *text)
{
    const char *stored = stored_for(samples, file);

    if (stored == NULL)
        return is_newer_than_run(samples, path) ? SOURCE_NEWER : SOURCE_SAME;
    if (starts_with(stored, SOURCE_EDITED))
        return SOURCE_OUTDATED;
    return strtoul(stored, NULL, 16) == source_checksum(text) ? SOURCE_SAME : SOURCE_CHANGED;
}
