#include "tools/convert/merge/write_archive.h"

#include "common/base/files.h"
#include "config.h"
#include "tools/convert/families/family.h"
#include "tools/convert/otf2_output.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The most that one number takes in a definition, and room for the rest of one. */
#define BYTES_PER_MEMBER 9
#define DEFINITION_SLACK 1024

struct publisher {
    struct merged_run *run;
    const char *folder, *name;
    bool is_samples;
    OTF2_Archive *archive;
    OTF2_StringRef machine, node;
};

static const struct {
    const char *name;
    OTF2_Paradigm paradigm;
    OTF2_ParadigmClass class;
} paradigms[] = {
    {"MPI", OTF2_PARADIGM_MPI, OTF2_PARADIGM_CLASS_PROCESS},
    {"OpenMP", OTF2_PARADIGM_OPENMP, OTF2_PARADIGM_CLASS_THREAD_FORK_JOIN},
    {"Pthread", OTF2_PARADIGM_PTHREAD, OTF2_PARADIGM_CLASS_THREAD_CREATE_WAIT},
    {"OpenCL", OTF2_PARADIGM_OPENCL, OTF2_PARADIGM_CLASS_ACCELERATOR},
};

/* The events that `location` has in the archive in hand, or NULL for none. */
static const struct location *events_of(const struct publisher *publisher,
                                        const struct process *process,
                                        const struct location *location)
{
    if (!publisher->is_samples)
        return process->folder != NULL ? location : NULL;
    for (size_t i = 0; i < process->samples.count; i++)
        if (process->samples.items[i].stream == location->stream)
            return &process->samples.items[i];
    return NULL;
}

static void write_mappings(const struct publisher *publisher, const struct process *process,
                           OTF2_DefWriter *writer)
{
    for (int type = 0; type < OTF2_MAPPING_MAX; type++) {
        bool is_for_samples =
            type == OTF2_MAPPING_CALLING_CONTEXT || type == OTF2_MAPPING_INTERRUPT_GENERATOR;

        if (process->maps[type].count == 0 || is_for_samples != publisher->is_samples)
            continue;

        OTF2_IdMap *map = OTF2_IdMap_CreateFromUint32Array(process->maps[type].count,
                                                           process->maps[type].items, false);

        if (map != NULL)
            OTF2_DefWriter_WriteMappingTable(writer, (OTF2_MappingType)type, map);
        OTF2_IdMap_Free(map);
    }
}

static void write_local_definitions(const struct publisher *publisher,
                                    const struct process *process, OTF2_LocationRef location)
{
    OTF2_DefWriter *writer = OTF2_Archive_GetDefWriter(publisher->archive, location);
    const struct clock *clock = &publisher->run->clocks.items[process->clock];

    if (writer == NULL)
        return;
    write_mappings(publisher, process, writer);
    if (clock->first.offset != 0 || clock->last.offset != 0) {
        OTF2_DefWriter_WriteClockOffset(writer, clock->first.time, clock->first.offset, 0);
        OTF2_DefWriter_WriteClockOffset(writer, clock->last.time, clock->last.offset, 0);
    }
    OTF2_Archive_CloseDefWriter(publisher->archive, writer);
}

static bool write_location_files(const struct publisher *publisher, const struct process *process,
                                 const struct location *location)
{
    const struct location *events = events_of(publisher, process, location);
    char *stem = xasprintf("%s/%s/%" PRIu64, publisher->folder, publisher->name, location->ref);
    char *evt = xasprintf("%s.evt", stem), *def = xasprintf("%s.def", stem);
    bool is_whole;

    if (events != NULL) {
        char *source = xasprintf("%s/%" PRIu32 ".evt", process->folder, events->file);

        is_whole = link_or_copy(source, evt);
        free(source);
    } else {
        OTF2_Archive_CloseEvtWriter(publisher->archive,
                                    OTF2_Archive_GetEvtWriter(publisher->archive, location->ref));
        is_whole = otf2_output_is_whole(evt);
    }
    write_local_definitions(publisher, process, location->ref);
    is_whole = is_whole && otf2_output_is_whole(def);
    free(stem);
    free(evt);
    free(def);
    return is_whole;
}

static void write_clock(const struct merged_run *run, OTF2_GlobalDefWriter *writer)
{
    const struct clock *clock = &run->clocks.items[0];
    double lead = (double)(clock_correct(clock, clock->anchor_time) - run->first_time) /
                  clock->ticks_per_second;

    OTF2_GlobalDefWriter_WriteClockProperties(writer, (uint64_t)clock->ticks_per_second,
                                              run->first_time, run->last_time - run->first_time,
                                              clock->anchor_wall_ns -
                                                  (lead < 1e9 ? (uint64_t)(lead * 1e9) : 0));
}

static void write_system(const struct publisher *publisher, OTF2_GlobalDefWriter *writer)
{
    struct merged_run *run = publisher->run;

    OTF2_GlobalDefWriter_WriteSystemTreeNode(writer, 0, publisher->machine, publisher->machine,
                                             OTF2_UNDEFINED_SYSTEM_TREE_NODE);
    for (uint32_t host = 0; host < intern_count(&run->hosts); host++) {
        OTF2_GlobalDefWriter_WriteSystemTreeNode(
            writer, host + 1, define_string(&run->definitions, intern_key(&run->hosts, host)),
            publisher->node, 0);
        OTF2_GlobalDefWriter_WriteSystemTreeNodeDomain(writer, host + 1,
                                                       OTF2_SYSTEM_TREE_DOMAIN_SHARED_MEMORY);
    }
    for (size_t i = 0; i < run->groups.count; i++) {
        const struct location_group *group = &run->groups.items[i];

        OTF2_GlobalDefWriter_WriteLocationGroup(writer, (OTF2_LocationGroupRef)i, group->name,
                                                group->type, group->host, group->creator);
    }
}

static void write_locations(const struct publisher *publisher, const struct process *process,
                            OTF2_GlobalDefWriter *writer)
{
    for (size_t i = 0; i < process->locations.count; i++) {
        const struct location *location = &process->locations.items[i];
        const struct location *events = events_of(publisher, process, location);

        OTF2_GlobalDefWriter_WriteLocation(writer, location->ref, location->name,
                                           location->kind == SPOOL_DEVICE
                                               ? OTF2_LOCATION_TYPE_ACCELERATOR_STREAM
                                               : OTF2_LOCATION_TYPE_CPU_THREAD,
                                           events != NULL ? events->events : 0, location->group);
    }
}

static void write_properties(const struct merged_run *run, OTF2_GlobalDefWriter *writer)
{
    for (size_t i = 0; i < run->properties.count; i++) {
        const struct property *property = &run->properties.items[i];

        if (property->location == OTF2_UNDEFINED_LOCATION)
            OTF2_GlobalDefWriter_WriteLocationGroupProperty(writer, property->group, property->name,
                                                            property->type, property->value);
        else
            OTF2_GlobalDefWriter_WriteLocationProperty(writer, property->location, property->name,
                                                       property->type, property->value);
    }
}

static void write_families(const struct publisher *publisher, OTF2_GlobalDefWriter *writer,
                           bool is_last)
{
    for (int i = 0; i < TPROF_FAMILIES; i++) {
        const struct family *family = families[i];
        void (*write)(void *, OTF2_GlobalDefWriter *) = NULL;

        if (family != NULL && !publisher->is_samples)
            write = is_last ? family->write_last : family->write_first;
        else if (family != NULL && is_last)
            write = family->write_samples;
        if (write != NULL)
            write(publisher->run->family_states[i], writer);
    }
}

static void write_global_definitions(const struct publisher *publisher)
{
    struct merged_run *run = publisher->run;
    struct definitions *definitions = &run->definitions;
    OTF2_GlobalDefWriter *writer = OTF2_Archive_GetGlobalDefWriter(publisher->archive);

    if (writer == NULL)
        return;
    write_clock(run, writer);
    definitions_write_strings(definitions, writer);
    for (size_t i = 0; i < COUNT_OF(paradigms); i++)
        OTF2_GlobalDefWriter_WriteParadigm(writer, paradigms[i].paradigm,
                                           define_string(definitions, paradigms[i].name),
                                           paradigms[i].class);
    write_families(publisher, writer, false);
    definitions_write_attributes(definitions, writer);
    write_system(publisher, writer);
    for (size_t i = 0; i < run->processes.count; i++)
        write_locations(publisher, &run->processes.items[i], writer);
    definitions_write_tables(definitions, writer);
    write_families(publisher, writer, true);
    write_properties(run, writer);
}

/* A group of all locations, or one process's longest mapping table. */
static uint64_t largest_definition(const struct merged_run *run)
{
    uint64_t locations = 0, longest = 0;

    for (size_t i = 0; i < run->processes.count; i++) {
        const struct process *process = &run->processes.items[i];

        locations += process->locations.count;
        for (int type = 0; type < OTF2_MAPPING_MAX; type++)
            longest = process->maps[type].count > longest ? process->maps[type].count : longest;
    }
    return BYTES_PER_MEMBER * (locations > longest ? locations : longest) + DEFINITION_SLACK;
}

static bool write_archive(struct publisher *publisher)
{
    const struct merged_run *run = publisher->run;
    OTF2_Archive *archive =
        otf2_output_open(publisher->folder, publisher->name, largest_definition(run));

    if (archive == NULL)
        return false;
    publisher->archive = archive;
    OTF2_Archive_SetCreator(archive, PACKAGE_STRING);
    for (uint32_t i = 0; i < intern_count(&run->archive_properties); i++) {
        const char *name = intern_key(&run->archive_properties, i);

        OTF2_Archive_SetProperty(archive, name, name + strlen(name) + 1, true);
    }

    bool is_whole = OTF2_Archive_OpenDefFiles(archive) == OTF2_SUCCESS;

    for (size_t i = 0; i < run->processes.count; i++) {
        const struct process *process = &run->processes.items[i];

        for (size_t k = 0; is_whole && k < process->locations.count; k++)
            is_whole = write_location_files(publisher, process, &process->locations.items[k]);
    }
    OTF2_Archive_CloseDefFiles(archive);
    write_global_definitions(publisher);

    char *definitions = xasprintf("%s/%s.def", publisher->folder, publisher->name);

    is_whole = otf2_output_close(archive) && is_whole && otf2_output_is_whole(definitions);
    free(definitions);
    return is_whole;
}

bool publish(struct merged_run *run, const char *folder)
{
    struct definitions *definitions = &run->definitions;
    struct publisher publisher = {.run = run, .folder = folder, .name = "traces"};
    bool has_samples = false;

    /* All strings are written first, so those that are looked up while writing must exist now. */
    publisher.machine = define_string(definitions, "machine");
    publisher.node = define_string(definitions, "node");
    for (size_t i = 0; i < COUNT_OF(paradigms); i++)
        define_string(definitions, paradigms[i].name);
    for (uint32_t host = 0; host < intern_count(&run->hosts); host++)
        define_string(definitions, intern_key(&run->hosts, host));
    if (!write_archive(&publisher))
        return false;
    for (size_t i = 0; i < run->processes.count; i++)
        has_samples |= run->processes.items[i].samples.count > 0;
    publisher.name = "samples";
    publisher.is_samples = true;
    return !has_samples || write_archive(&publisher);
}
