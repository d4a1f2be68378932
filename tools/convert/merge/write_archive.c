#include "tools/convert/merge/write_archive.h"

#include "common/base/files.h"
#include "common/base/sort.h"
#include "config.h"
#include "tools/convert/merge/write_definitions.h"
#include "tools/convert/otf2_output.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The most bytes that one number takes in a definition, and room for the rest of the definition. */
#define BYTES_PER_MEMBER 9
#define DEFINITION_SLACK 1024

/* One of a run's two archives, while it is written. */
struct archive_target {
    struct merged_run *run;
    const char *folder, *name;
    bool is_samples;
    OTF2_Archive *archive;
};

static void write_mappings(const struct archive_target *target, const struct process *process,
                           OTF2_DefWriter *writer)
{
    for (int type = 0; type < OTF2_MAPPING_MAX; type++) {
        bool is_for_samples =
            type == OTF2_MAPPING_CALLING_CONTEXT || type == OTF2_MAPPING_INTERRUPT_GENERATOR;

        if (process->maps[type].count == 0 || is_for_samples != target->is_samples)
            continue;

        OTF2_IdMap *map = OTF2_IdMap_CreateFromUint32Array(process->maps[type].count,
                                                           process->maps[type].items, false);

        if (map != NULL)
            OTF2_DefWriter_WriteMappingTable(writer, (OTF2_MappingType)type, map);
        OTF2_IdMap_Free(map);
    }
}

static void write_local_definitions(const struct archive_target *target,
                                    const struct process *process, OTF2_LocationRef location)
{
    OTF2_DefWriter *writer = OTF2_Archive_GetDefWriter(target->archive, location);
    const struct clock *clock = &target->run->clocks.items[process->clock];

    if (writer == NULL)
        return;
    write_mappings(target, process, writer);
    if (clock->first.offset != 0 || clock->last.offset != 0) {
        OTF2_DefWriter_WriteClockOffset(writer, clock->first.time, clock->first.offset, 0);
        OTF2_DefWriter_WriteClockOffset(writer, clock->last.time, clock->last.offset, 0);
    }
    OTF2_Archive_CloseDefWriter(target->archive, writer);
}

/* Links the location's event file into the archive, or makes an empty one, and writes its local
 * definitions. The events are not rewritten: a reader applies the mapping tables and clock
 * offsets. */
static bool write_location_files(const struct archive_target *target, const struct process *process,
                                 const struct location *location)
{
    const struct location *events = process_events(process, location, target->is_samples);
    char *stem = xasprintf("%s/%s/%" PRIu64, target->folder, target->name, location->ref);
    char *evt = xasprintf("%s.evt", stem), *def = xasprintf("%s.def", stem);
    bool is_whole;

    if (events != NULL) {
        char *source = xasprintf("%s/%" PRIu32 ".evt", process->folder, events->file);

        is_whole = link_or_copy(source, evt);
        free(source);
    } else {
        OTF2_Archive_CloseEvtWriter(target->archive,
                                    OTF2_Archive_GetEvtWriter(target->archive, location->ref));
        is_whole = otf2_output_is_whole(evt);
    }
    write_local_definitions(target, process, location->ref);
    is_whole = is_whole && otf2_output_is_whole(def);
    free(stem);
    free(evt);
    free(def);
    return is_whole;
}

static bool write_all_locations(const struct archive_target *target)
{
    bool is_whole = OTF2_Archive_OpenDefFiles(target->archive) == OTF2_SUCCESS;

    EACH (process, target->run->processes)
        EACH (location, process->locations)
            is_whole = is_whole && write_location_files(target, process, location);
    OTF2_Archive_CloseDefFiles(target->archive);
    return is_whole;
}

/* The largest definition is a group of all locations, or some process's longest mapping table. */
static uint64_t largest_definition(const struct merged_run *run)
{
    uint64_t locations = 0, longest = 0;

    EACH (process, run->processes) {
        locations += process->locations.count;
        for (int type = 0; type < OTF2_MAPPING_MAX; type++)
            longest = process->maps[type].count > longest ? process->maps[type].count : longest;
    }
    return BYTES_PER_MEMBER * (locations > longest ? locations : longest) + DEFINITION_SLACK;
}

static bool write_target(struct archive_target *target)
{
    const struct merged_run *run = target->run;
    OTF2_Archive *archive = otf2_output_open(target->folder, target->name, largest_definition(run));

    if (archive == NULL)
        return false;
    target->archive = archive;
    OTF2_Archive_SetCreator(archive, PACKAGE_STRING);
    for (uint32_t i = 0; i < intern_count(&run->archive_properties); i++) {
        const char *name = intern_key(&run->archive_properties, i);

        OTF2_Archive_SetProperty(archive, name, name + strlen(name) + 1, true);
    }

    bool is_whole = write_all_locations(target);
    OTF2_GlobalDefWriter *writer = OTF2_Archive_GetGlobalDefWriter(archive);

    if (writer != NULL)
        write_definitions(target->run, target->is_samples, writer);

    char *definitions = xasprintf("%s/%s.def", target->folder, target->name);

    is_whole = otf2_output_close(archive) && is_whole && otf2_output_is_whole(definitions);
    free(definitions);
    return is_whole;
}

bool write_archive(struct merged_run *run, const char *folder)
{
    struct archive_target traces = {.run = run, .folder = folder, .name = "traces"};
    struct archive_target samples = {
        .run = run, .folder = folder, .name = "samples", .is_samples = true};
    bool has_samples = false;

    EACH (process, run->processes)
        has_samples |= process->samples.count > 0;
    return write_target(&traces) && (!has_samples || write_target(&samples));
}
