/* Reads the anchor and the global definitions. Not every writer defines a thing before it refers to
 * it, so the file is read in three rounds: first the strings, then the definitions that need only
 * strings, and last those that refer to other definitions (references.c, properties.c). */
#include "tools/tprof/reader/eztrace.h"

#include <math.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

bool claim_id(struct trace *trace, enum id_kind kind, uint64_t id)
{
    struct ids *ids = &trace->reader->ids[kind];

    if (index_of(trace, kind, id) != NONE)
        return false;
    if (id == ids->dense && ids->others.count == 0)
        ids->dense++;
    else
        map_set(&ids->others, id, ids->dense + (uint32_t)ids->others.count);
    return true;
}

static OTF2_CallbackCode on_clock(void *data, uint64_t resolution, uint64_t offset, uint64_t length,
                                  uint64_t realtime)
{
    struct trace *trace = data;

    trace->ticks_per_second = resolution;
    trace->reader->offset = offset;
    trace->length = length;
    trace->realtime = realtime == OTF2_UNDEFINED_TIMESTAMP ? 0 : realtime;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_string(void *data, OTF2_StringRef id, const char *text)
{
    struct trace *trace = data;

    if (claim_id(trace, ID_STRING, id))
        *ARRAY_ADD(trace->reader->strings) = trace_keep_text(trace, text);
    return OTF2_CALLBACK_SUCCESS;
}

static void listen_for_strings(OTF2_GlobalDefReaderCallbacks *callbacks)
{
    OTF2_GlobalDefReaderCallbacks_SetClockPropertiesCallback(callbacks, on_clock);
    OTF2_GlobalDefReaderCallbacks_SetStringCallback(callbacks, on_string);
}

static OTF2_CallbackCode on_node(void *data, OTF2_SystemTreeNodeRef id, OTF2_StringRef name,
                                 OTF2_StringRef kind, OTF2_SystemTreeNodeRef parent)
{
    struct trace *trace = data;

    if (claim_id(trace, ID_NODE, id))
        *ARRAY_ADD(trace->reader->nodes) = string_of(trace, name);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_process(void *data, OTF2_LocationGroupRef id, OTF2_StringRef name,
                                    OTF2_LocationGroupType type, OTF2_SystemTreeNodeRef node,
                                    OTF2_LocationGroupRef creator)
{
    struct trace *trace = data;

    if (claim_id(trace, ID_PROCESS, id))
        *ARRAY_ADD(trace->reader->raw_processes) =
            (struct raw_process){id, node, creator, string_of(trace, name),
                                 type == OTF2_LOCATION_GROUP_TYPE_ACCELERATOR};
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_location(void *data, OTF2_LocationRef id, OTF2_StringRef name,
                                     OTF2_LocationType type, uint64_t events,
                                     OTF2_LocationGroupRef group)
{
    struct trace *trace = data;
    enum location_kind kind = type == OTF2_LOCATION_TYPE_METRIC               ? LOCATION_METRIC
                              : type == OTF2_LOCATION_TYPE_ACCELERATOR_STREAM ? LOCATION_DEVICE
                                                                              : LOCATION_THREAD;

    if (claim_id(trace, ID_LOCATION, id))
        *ARRAY_ADD(trace->locations) = (struct location){.id = id,
                                                         .name = string_of(trace, name),
                                                         .kind = kind,
                                                         .process = group,
                                                         .events = events};
    return trace->locations.count > MAX_LOCATIONS ? OTF2_CALLBACK_INTERRUPT : OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_region(void *data, OTF2_RegionRef id, OTF2_StringRef name,
                                   OTF2_StringRef symbol, OTF2_StringRef description,
                                   OTF2_RegionRole role, OTF2_Paradigm paradigm,
                                   OTF2_RegionFlag flags, OTF2_StringRef file, uint32_t line,
                                   uint32_t end_line)
{
    struct trace *trace = data;

    if (claim_id(trace, ID_REGION, id))
        *ARRAY_ADD(trace->regions) = (struct region){.name = string_of(trace, name),

                                                     .file = string_of(trace, file),
                                                     .line = line == NONE ? 0 : line,
                                                     .paradigm = paradigm,
                                                     .role = role};
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_site(void *data, OTF2_SourceCodeLocationRef id, OTF2_StringRef name,
                                 uint32_t line)
{
    struct trace *trace = data;
    const char *file = string_of(trace, name);

    if (claim_id(trace, ID_SITE, id)) {
        *ARRAY_ADD(trace->sites) = (struct site){file, line};
        *ARRAY_ADD(trace->reader->site_texts) =
            line == 0 ? file : keep_and_free(trace, xasprintf("%s:%u", file, line));
    }
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_group(void *data, OTF2_GroupRef id, OTF2_StringRef name,
                                  OTF2_GroupType type, OTF2_Paradigm paradigm, OTF2_GroupFlag flags,
                                  uint32_t size, const uint64_t *members)
{
    struct trace *trace = data;

    if (claim_id(trace, ID_GROUP, id))
        *ARRAY_ADD(trace->reader->groups) = (struct raw_group){
            .group = {.size = size,
                      .is_self = type == OTF2_GROUP_TYPE_COMM_SELF,
                      .has_world_peers = (flags & OTF2_GROUP_FLAG_GLOBAL_MEMBERS) != 0},
            .members = xmemdup(members, size * sizeof *members),
            .type = type,
            .paradigm = paradigm};
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_io_layer(void *data, OTF2_IoParadigmRef id, OTF2_StringRef identity,
                                     OTF2_StringRef name, OTF2_IoParadigmClass kind,
                                     OTF2_IoParadigmFlag flags, uint8_t count,
                                     const OTF2_IoParadigmProperty *properties,
                                     const OTF2_Type *types, const OTF2_AttributeValue *values)
{
    struct trace *trace = data;

    if (claim_id(trace, ID_IO_LAYER, id))
        *ARRAY_ADD(trace->reader->io_layers) = string_of(trace, identity);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_file(void *data, OTF2_IoFileRef id, OTF2_StringRef name,
                                 OTF2_SystemTreeNodeRef scope)
{
    struct trace *trace = data;

    if (claim_id(trace, ID_FILE, id))
        *ARRAY_ADD(trace->files) = (struct io_file){.path = string_of(trace, name)};
    return OTF2_CALLBACK_SUCCESS;
}

static double scale_of(OTF2_Base base, int64_t exponent)
{
    return pow(base == OTF2_BASE_BINARY ? 2 : 10, (double)exponent);
}

static OTF2_CallbackCode on_metric(void *data, OTF2_MetricMemberRef id, OTF2_StringRef name,
                                   OTF2_StringRef description, OTF2_MetricType kind,
                                   OTF2_MetricMode mode, OTF2_Type type, OTF2_Base base,
                                   int64_t exponent, OTF2_StringRef unit)
{
    struct trace *trace = data;

    if (claim_id(trace, ID_METRIC, id))
        *ARRAY_ADD(trace->metrics) = (struct metric){.name = string_of(trace, name),

                                                     .mode = mode,
                                                     .scale = scale_of(base, exponent)};
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_sampler(void *data, OTF2_InterruptGeneratorRef id, OTF2_StringRef name,
                                    OTF2_InterruptGeneratorMode mode, OTF2_Base base,
                                    int64_t exponent, uint64_t period)
{
    struct trace *trace = data;

    if (claim_id(trace, ID_SAMPLER, id))
        *ARRAY_ADD(trace->samplers) =
            (struct sampler){string_of(trace, name), mode == OTF2_INTERRUPT_GENERATOR_MODE_TIME,
                             (double)period * scale_of(base, exponent)};
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_attribute(void *data, OTF2_AttributeRef id, OTF2_StringRef name,
                                      OTF2_StringRef description, OTF2_Type type)
{
    struct trace *trace = data;

    if (claim_id(trace, ID_ATTRIBUTE, id)) {
        *ARRAY_ADD(trace->attributes) = string_of(trace, name);
        *ARRAY_ADD(trace->reader->attribute_ids) = id;
    }
    return OTF2_CALLBACK_SUCCESS;
}

static void listen_for_plain_definitions(OTF2_GlobalDefReaderCallbacks *callbacks)
{
    OTF2_GlobalDefReaderCallbacks_SetSystemTreeNodeCallback(callbacks, on_node);
    OTF2_GlobalDefReaderCallbacks_SetLocationGroupCallback(callbacks, on_process);
    OTF2_GlobalDefReaderCallbacks_SetLocationCallback(callbacks, on_location);
    OTF2_GlobalDefReaderCallbacks_SetRegionCallback(callbacks, on_region);
    OTF2_GlobalDefReaderCallbacks_SetSourceCodeLocationCallback(callbacks, on_site);
    OTF2_GlobalDefReaderCallbacks_SetGroupCallback(callbacks, on_group);
    OTF2_GlobalDefReaderCallbacks_SetIoParadigmCallback(callbacks, on_io_layer);
    OTF2_GlobalDefReaderCallbacks_SetIoRegularFileCallback(callbacks, on_file);
    OTF2_GlobalDefReaderCallbacks_SetIoDirectoryCallback(callbacks, on_file);
    OTF2_GlobalDefReaderCallbacks_SetMetricMemberCallback(callbacks, on_metric);
    OTF2_GlobalDefReaderCallbacks_SetInterruptGeneratorCallback(callbacks, on_sampler);
    OTF2_GlobalDefReaderCallbacks_SetAttributeCallback(callbacks, on_attribute);
}

static bool read_round(struct trace *trace, OTF2_Reader *archive, uint64_t most,
                       void (*listen)(OTF2_GlobalDefReaderCallbacks *))
{
    OTF2_GlobalDefReader *definitions = OTF2_Reader_GetGlobalDefReader(archive);
    uint64_t count = 0, promised = 0;

    if (definitions == NULL)
        return false;

    OTF2_GlobalDefReaderCallbacks *callbacks = OTF2_GlobalDefReaderCallbacks_New();

    listen(callbacks);
    OTF2_Reader_RegisterGlobalDefCallbacks(archive, definitions, callbacks, trace);
    OTF2_GlobalDefReaderCallbacks_Delete(callbacks);

    OTF2_ErrorCode code = OTF2_Reader_ReadGlobalDefinitions(archive, definitions, most, &count);

    OTF2_Reader_CloseGlobalDefReader(archive, definitions);
    OTF2_Reader_GetNumberOfGlobalDefinitions(archive, &promised);
    return code == OTF2_SUCCESS && count < most && (count == promised || !trace->reader->is_own);
}

static void read_anchor(struct trace *trace, OTF2_Reader *archive)
{
    char **names = NULL, *text = NULL;
    uint32_t count = 0;

    OTF2_Reader_GetCreator(archive, &text);
    trace->creator = text != NULL ? keep_and_free(trace, text) : "";
    OTF2_Reader_GetChunkSize(archive, &trace->reader->event_chunk,
                             &trace->reader->definition_chunk);
    OTF2_Reader_GetPropertyNames(archive, &count, &names);
    for (uint32_t i = 0; i < count; i++)
        if (OTF2_Reader_GetProperty(archive, names[i], &text) == OTF2_SUCCESS)
            *ARRAY_ADD(trace->properties) = (struct property){trace_keep_text(trace, names[i]),
                                                              keep_and_free(trace, text), NONE};
    free(names);
}

static const char *read_rounds(struct trace *trace, OTF2_Reader *archive)
{
    static const char DAMAGED[] = "its definitions (the .def file) are damaged";
    char *path = xasprintf("%s.def", trace->reader->stem);
    uint64_t most;
    enum file_state state = otf2_check_file(path, trace->reader->definition_chunk, &most);

    free(path);
    if (state != FILE_WHOLE)
        return state == FILE_CUT ? "its definitions (the .def file) are cut off"
                                 : "its definitions (the .def file) are missing";
    if (!read_round(trace, archive, most, listen_for_strings) || trace->ticks_per_second == 0)
        return DAMAGED;
    if (!read_round(trace, archive, most, listen_for_plain_definitions))
        return trace->locations.count > MAX_LOCATIONS
                   ? "it has more than 1,000,000 threads, which is the most that tprof reads"
                   : DAMAGED;
    if (trace->locations.count == 0)
        return "it defines no thread";
    number_processes(trace);
    eztrace_mend_definitions(trace);
    name_functions(trace);
    if (!read_round(trace, archive, most, listen_for_references))
        return DAMAGED;
    apply_properties(trace);
    return NULL;
}

const char *read_definitions(struct trace *trace)
{
    OTF2_Reader *archive = otf2_anchor_is_sane(trace->anchor) ? otf2_open(trace->anchor) : NULL;
    const char *problem;

    if (archive == NULL)
        return "its anchor file is damaged, or is not OTF2";
    read_anchor(trace, archive);

    const char *format = property_text(&trace->properties, PROPERTY_FORMAT);

    trace->reader->is_own = format != NULL;
    if (format != NULL && strcmp(format, FORMAT_WHOLE) != 0 && strcmp(format, FORMAT_SUMMED) != 0)
        problem = "it is damaged, or a later release of tprof wrote it";
    else if (trace->reader->event_chunk == 0 || trace->reader->definition_chunk == 0)
        problem = "its anchor file is damaged";
    else
        problem = read_rounds(trace, archive);
    OTF2_Reader_Close(archive);
    return problem;
}
