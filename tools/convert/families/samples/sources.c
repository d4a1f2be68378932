#include "tools/convert/families/samples/sources.h"

#include "common/base/files.h"
#include "common/base/libraries.h"
#include "common/base/sort.h"
#include "common/format/clock.h"
#include "common/format/names.h"
#include "common/symbols/source_checksum.h"
#include "common/symbols/source_fit.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

/* These bound what the files add to the end of a run. */
#define MAX_FILES 1000
#define MAX_BYTES ((size_t)16 << 20)

/* Returns the text, to be freed, or NULL. */
static char *read_within_bounds(struct sources *sources, const char *path)
{
    size_t size = 0;
    char *text = read_file(path, MAX_BYTES - sources->bytes_read, &size);

    if (text != NULL)
        sources->bytes_read += size;
    return text;
}

static uint64_t modified_ns(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 ? clock_ns_of(status.st_mtim) : 0;
}

/* A relative path may lead to another file here than for the compiler. */
static struct source_file *file_at(struct sources *sources, const char *path)
{
    uint32_t id = intern_text(&sources->paths, path);

    if (id < sources->files.count)
        return &sources->files.items[id];

    struct source_file *file = ARRAY_ADD(sources->files);
    char *text = *path == '/' && id < MAX_FILES ? read_within_bounds(sources, path) : NULL;

    if (text != NULL)
        *file = (struct source_file){
            .is_read = true, .checksum = source_checksum(text), .modified_ns = modified_ns(path)};
    free(text);
    return file;
}

void sources_add_compiled(struct sources *sources, struct symbols *symbols, uint32_t module,
                          uint64_t address, const char *path)
{
    struct source_file *file = file_at(sources, path);
    Dwarf_Die unit;
    bool is_new;

    if (!file->is_read || file->is_edited || !symbols_unit(symbols, module, &address, &unit))
        return;

    uint64_t key[2] = {map_key((uint32_t)(file - sources->files.items), module),
                       dwarf_dieoffset(&unit)};

    intern(&sources->compared, key, sizeof key, &is_new);
    if (!is_new || file->modified_ns <= modified_ns(symbols_file(symbols, module)))
        return;

    char *text = read_within_bounds(sources, path);

    file->is_edited = text != NULL && !source_fits(&unit, path, text);
    free(text);
}

/* Nothing tells what the interpreter has read, so any later change counts as an edit. */
void sources_add_script(struct sources *sources, const struct process *process, const char *path)
{
    if (library_kind_of(path) != LIBRARY_NONE)
        return;

    struct source_file *file = file_at(sources, path);

    file->is_edited |= file->is_read && file->modified_ns > process->header.first.wall_ns;
}

void sources_define(struct sources *sources, struct definitions *definitions)
{
    sources->property_name = define_string(definitions, PROPERTY_SOURCE);
    for (uint32_t id = 0; id < sources->files.count; id++) {
        struct source_file *file = &sources->files.items[id];
        const char *path = intern_key(&sources->paths, id);

        if (!file->is_read)
            continue;

        char *value = file->is_edited ? xasprintf(SOURCE_EDITED " %s", path)
                                      : xasprintf("%08" PRIx32 " %s", file->checksum, path);

        file->property = define_string(definitions, value);
        free(value);
    }
}

void sources_write(const struct sources *sources, OTF2_GlobalDefWriter *writer)
{
    EACH (file, sources->files)
        if (file->is_read)
            OTF2_GlobalDefWriter_WriteLocationGroupProperty(
                writer, 0, sources->property_name, OTF2_TYPE_STRING,
                (OTF2_AttributeValue){.stringRef = file->property});
}

void sources_free(struct sources *sources)
{
    intern_free(&sources->paths);
    intern_free(&sources->compared);
    free(sources->files.items);
}
