#include "tools/convert/merge/write_archive.h"

#include "common/base/files.h"
#include "common/base/sort.h"
#include "config.h"
#include "tools/convert/failure.h"
#include "tools/convert/merge/rewrite_events.h"
#include "tools/convert/merge/write_definitions.h"
#include "tools/convert/otf2_output.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The most bytes that a group takes for a member and a mapping table for an id, and room for the
 * rest of the definition. */
#define BYTES_PER_MEMBER 9
#define BYTES_PER_ID 5
#define DEFINITION_SLACK 1024

/* A process's mapping tables are repeated for each of its locations. That is cheap up to this many
 * locations, or up to this many bytes. */
#define FEW_LOCATIONS 16
#define SMALL_TABLES 4096
/* About what an event takes in its file. */
#define BYTES_PER_EVENT 12

/* One of a run's two archives, while it is written. */
struct archive_target {
    struct merged_run *run;
    const char *folder, *name;
    bool is_samples;
    char *rewrite_folder; /* NULL if no events are rewritten */
    OTF2_Archive *archive;
};

/* The number of ids in the process's table of that type. A table of the other archive has none. */
static uint64_t table_length(const struct archive_target *target, const struct process *process,
                             int type)
{
    bool is_for_samples =
        type == OTF2_MAPPING_CALLING_CONTEXT || type == OTF2_MAPPING_INTERRUPT_GENERATOR;

    return is_for_samples == target->is_samples || type == OTF2_MAPPING_ATTRIBUTE
               ? process->maps[type].count
               : 0;
}

/* Events keep their process's ids, and a reader applies mapping tables to them. They are rewritten
 * instead if the tables may not fit into the largest chunk, or if the tables would be repeated
 * often and are larger than the events. */
static bool is_rewritten(const struct archive_target *target, const struct process *process,
                         const struct location *events)
{
    uint64_t bytes = DEFINITION_SLACK;

    for (int type = 0; type < OTF2_MAPPING_MAX; type++)
        bytes += BYTES_PER_ID * table_length(target, process, type);
    return bytes > OTF2_CHUNK_SIZE_MAX ||
           (process->locations.count > FEW_LOCATIONS && bytes > SMALL_TABLES &&
            bytes / BYTES_PER_EVENT > events->events);
}

static void write_mappings(const struct archive_target *target, const struct process *process,
                           OTF2_DefWriter *writer)
{
    for (int type = 0; type < OTF2_MAPPING_MAX; type++) {
        if (table_length(target, process, type) == 0)
            continue;

        OTF2_IdMap *map = OTF2_IdMap_CreateFromUint32Array(process->maps[type].count,
                                                           process->maps[type].items, false);

        if (map == NULL)
            failure_note("there is no memory for a mapping table");
        else
            OTF2_DefWriter_WriteMappingTable(writer, (OTF2_MappingType)type, map);
        OTF2_IdMap_Free(map);
    }
}

static bool write_local_definitions(const struct archive_target *target,
                                    const struct process *process, OTF2_LocationRef location,
                                    bool has_tables)
{
    OTF2_DefWriter *writer = OTF2_Archive_GetDefWriter(target->archive, location);
    const struct clock *clock = &target->run->clocks.items[process->clock];

    if (writer == NULL)
        return failure_note("cannot start a file of definitions in %s", target->folder);
    if (has_tables)
        write_mappings(target, process, writer);
    if (clock->first.offset != 0 || clock->last.offset != 0) {
        OTF2_DefWriter_WriteClockOffset(writer, clock->first.time, clock->first.offset, 0);
        OTF2_DefWriter_WriteClockOffset(writer, clock->last.time, clock->last.offset, 0);
    }
    return otf2_output_close_definitions(target->archive, writer, location);
}

static bool link_events(const struct archive_target *target, const struct process *process,
                        const struct location *events, OTF2_LocationRef location)
{
    char *from = xasprintf("%s/%" PRIu32 ".evt", process->folder, events->file);
    char *to = xasprintf("%s/%s/%" PRIu64 ".evt", target->folder, target->name, location);
    bool is_linked = link_or_copy(from, to) || failure_note_errno("copy", from);

    free(from);
    free(to);
    return is_linked;
}

/* Without `events` the file is empty. */
static bool write_events(const struct archive_target *target, const struct process *process,
                         const struct location *events, OTF2_LocationRef location)
{
    OTF2_EvtWriter *writer = OTF2_Archive_GetEvtWriter(target->archive, location);

    if (writer == NULL)
        return failure_note("cannot start an event file in %s", target->folder);
    if (events != NULL)
        rewrite_events(target->rewrite_folder, process, events, writer);
    return otf2_output_close_events(target->archive, writer, location);
}

static bool write_location_files(const struct archive_target *target, const struct process *process,
                                 const struct location *location)
{
    const struct location *events = process_events(process, location, target->is_samples);
    bool is_linked = events != NULL && !is_rewritten(target, process, events);

    return (is_linked ? link_events : write_events)(target, process, events, location->ref) &&
           write_local_definitions(target, process, location->ref, is_linked);
}

static bool write_all_locations(const struct archive_target *target)
{
    bool is_whole = OTF2_Archive_OpenDefFiles(target->archive) == OTF2_SUCCESS;

    EACH (process, target->run->processes)
        EACH (location, process->locations)
            if (process_lists(process, location, target->is_samples))
                is_whole = is_whole && write_location_files(target, process, location);
    OTF2_Archive_CloseDefFiles(target->archive);
    return is_whole;
}

/* The largest definition is a group of all locations, or the longest mapping table that is
 * written. */
static uint64_t largest_definition(const struct archive_target *target)
{
    const struct location busiest = {.events = UINT64_MAX};
    uint64_t group = 0, table = 0;

    EACH (process, target->run->processes) {
        group += BYTES_PER_MEMBER * process->locations.count;
        if (is_rewritten(target, process, &busiest))
            continue;
        for (int type = 0; type < OTF2_MAPPING_MAX; type++)
            if (table < BYTES_PER_ID * table_length(target, process, type))
                table = BYTES_PER_ID * table_length(target, process, type);
    }
    return (group > table ? group : table) + DEFINITION_SLACK;
}

static bool may_rewrite(const struct archive_target *target)
{
    const struct location idlest = {.events = 0};

    EACH (process, target->run->processes)
        if (is_rewritten(target, process, &idlest))
            return true;
    return false;
}

static bool write_files(struct archive_target *target)
{
    const struct merged_run *run = target->run;
    OTF2_Archive *archive =
        otf2_output_open(target->folder, target->name, largest_definition(target));

    if (archive == NULL)
        return false;
    target->archive = archive;
    OTF2_Archive_SetCreator(archive, PACKAGE_STRING);
    for (uint32_t i = 0; i < intern_count(&run->archive_properties); i++) {
        const char *name = intern_key(&run->archive_properties, i);

        OTF2_Archive_SetProperty(archive, name, name + strlen(name) + 1, true);
    }

    OTF2_GlobalDefWriter *writer =
        write_all_locations(target) ? OTF2_Archive_GetGlobalDefWriter(archive) : NULL;

    if (writer != NULL)
        write_definitions(target->run, target->is_samples, writer);
    return otf2_output_close(archive) &&
           (writer != NULL || failure_note("cannot write definitions in %s", target->folder));
}

static bool write_target(struct archive_target *target)
{
    if (!may_rewrite(target))
        return write_files(target);
    target->rewrite_folder = xasprintf("%s/rewriting-%s", target->folder, target->name);

    bool is_done = rewrite_prepare(target->rewrite_folder) && write_files(target);

    remove_tree(target->rewrite_folder);
    free(target->rewrite_folder);
    return is_done;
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
