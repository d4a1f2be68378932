/* The definitions that refer to others: communicators, handles, contexts and properties. */
#include "tools/tprof/reader/reader.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

static OTF2_CallbackCode add_comm(struct trace *trace, OTF2_CommRef id, OTF2_StringRef name,
                                  uint32_t group, uint32_t other)
{
    struct raw_group *groups = trace->reader->groups.items;

    if (group != NONE && claim_id(trace, ID_COMM, id))
        *ARRAY_ADD(trace->comms) =
            (struct comm){string_of(trace, name), groups[group].paradigm, &groups[group].group,
                          other != NONE ? &groups[other].group : NULL};
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_comm(void *data, OTF2_CommRef id, OTF2_StringRef name,
                                 OTF2_GroupRef group, OTF2_CommRef parent, OTF2_CommFlag flags)
{
    return add_comm(data, id, name, index_of(data, ID_GROUP, group), NONE);
}

static OTF2_CallbackCode on_inter_comm(void *data, OTF2_CommRef id, OTF2_StringRef name,
                                       OTF2_GroupRef group, OTF2_GroupRef other,
                                       OTF2_CommRef common, OTF2_CommFlag flags)
{
    return add_comm(data, id, name, index_of(data, ID_GROUP, group),
                    index_of(data, ID_GROUP, other));
}

static OTF2_CallbackCode on_window(void *data, OTF2_RmaWinRef id, OTF2_StringRef name,
                                   OTF2_CommRef comm, OTF2_RmaWinFlag flags)
{
    struct trace *trace = data;

    if (claim_id(trace, ID_WINDOW, id))
        *ARRAY_ADD(trace->windows) = index_of(trace, ID_COMM, comm);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_handle(void *data, OTF2_IoHandleRef id, OTF2_StringRef name,
                                   OTF2_IoFileRef file, OTF2_IoParadigmRef paradigm,
                                   OTF2_IoHandleFlag flags, OTF2_CommRef comm,
                                   OTF2_IoHandleRef parent)
{
    struct trace *trace = data;
    uint32_t layer = index_of(trace, ID_IO_LAYER, paradigm);
    struct io_handle handle = {
        string_of(trace, name), layer != NONE ? trace->reader->io_layers.items[layer] : "",
        index_of(trace, ID_FILE, file), index_of(trace, ID_HANDLE, parent), flags};

    if (claim_id(trace, ID_HANDLE, id))
        *ARRAY_ADD(trace->handles) = handle;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_metric_class(void *data, OTF2_MetricRef id, uint8_t count,
                                         const OTF2_MetricMemberRef *ids,
                                         OTF2_MetricOccurrence occurrence, OTF2_RecorderKind kind)
{
    struct trace *trace = data;

    for (unsigned i = 0; i < count; i++)
        if (index_of(trace, ID_METRIC, ids[i]) == NONE)
            return OTF2_CALLBACK_SUCCESS;
    if (!claim_id(trace, ID_METRIC_CLASS, id))
        return OTF2_CALLBACK_SUCCESS;

    uint32_t *members = xcalloc(count, sizeof *members);

    for (unsigned i = 0; i < count; i++) {
        members[i] = index_of(trace, ID_METRIC, ids[i]);

        struct metric *metric = &trace->metrics.items[members[i]];

        metric->is_counter |= occurrence == OTF2_METRIC_SYNCHRONOUS_STRICT &&
                              metric->mode == OTF2_METRIC_ACCUMULATED_START;
    }
    *ARRAY_ADD(trace->reader->metric_classes) = (struct metric_class){members, count};
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_metric_instance(void *data, OTF2_MetricRef id, OTF2_MetricRef of,
                                            OTF2_LocationRef recorder, OTF2_MetricScope kind,
                                            uint64_t scope)
{
    struct trace *trace = data;
    uint32_t index = index_of(trace, ID_METRIC_CLASS, of);

    if (index != NONE && claim_id(trace, ID_METRIC_CLASS, id)) {
        struct metric_class copy = trace->reader->metric_classes.items[index];

        copy.members = xmemdup(copy.members, copy.count * sizeof *copy.members);
        *ARRAY_ADD(trace->reader->metric_classes) = copy;
    }
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_context(void *data, OTF2_CallingContextRef id, OTF2_RegionRef region,
                                    OTF2_SourceCodeLocationRef site, OTF2_CallingContextRef parent)
{
    struct trace *trace = data;
    struct context context = {.region = index_of(trace, ID_REGION, region),
                              .site = index_of(trace, ID_SITE, site),
                              .parent = index_of(trace, ID_CONTEXT, parent)};

    if (context.region != NONE && claim_id(trace, ID_CONTEXT, id))
        *ARRAY_ADD(trace->contexts) = context;
    return OTF2_CALLBACK_SUCCESS;
}

/* Returns a number as text to free, or NULL for another type. */
static char *number_text(OTF2_Type type, OTF2_AttributeValue value)
{
    switch (type) {
    case OTF2_TYPE_UINT8:
        return xasprintf("%u", value.uint8);
    case OTF2_TYPE_UINT32:
        return xasprintf("%u", value.uint32);
    case OTF2_TYPE_UINT64:
        return xasprintf("%" PRIu64, value.uint64);
    case OTF2_TYPE_INT32:
        return xasprintf("%d", value.int32);
    case OTF2_TYPE_INT64:
        return xasprintf("%" PRId64, value.int64);
    case OTF2_TYPE_DOUBLE:
        return xasprintf("%.17g", value.float64);
    default:
        return NULL;
    }
}

static void add_property(struct trace *trace, struct properties *properties, OTF2_StringRef name,
                         OTF2_Type type, OTF2_AttributeValue value)
{
    struct property property = {string_of(trace, name), NULL, NONE};
    char *number = number_text(type, value);

    if (number != NULL) {
        property.text = keep_and_free(trace, number);
    } else if (type == OTF2_TYPE_STRING) {
        property.text = string_of(trace, value.stringRef);
    } else if (type == OTF2_TYPE_SOURCE_CODE_LOCATION) {
        property.index = index_of(trace, ID_SITE, value.sourceCodeLocationRef);
        property.text = trace_site_text(trace, property.index);
    } else if (type == OTF2_TYPE_REGION) {
        property.index = index_of(trace, ID_REGION, value.regionRef);
        if (property.index != NONE)
            property.text = trace->regions.items[property.index].name;
    }
    if (property.text != NULL)
        *ARRAY_ADD(*properties) = property;
}

#define PROPERTY_CALLBACK(function, id_type, kind, array)                                          \
    static OTF2_CallbackCode function(void *data, id_type id, OTF2_StringRef name, OTF2_Type type, \
                                      OTF2_AttributeValue value)                                   \
    {                                                                                              \
        struct trace *trace = data;                                                                \
        uint32_t index = index_of(trace, kind, id);                                                \
                                                                                                   \
        if (index != NONE)                                                                         \
            add_property(trace, &trace->array.items[index].properties, name, type, value);         \
        return OTF2_CALLBACK_SUCCESS;                                                              \
    }

PROPERTY_CALLBACK(on_process_property, OTF2_LocationGroupRef, ID_PROCESS, processes)
PROPERTY_CALLBACK(on_location_property, OTF2_LocationRef, ID_LOCATION, locations)
PROPERTY_CALLBACK(on_file_property, OTF2_IoFileRef, ID_FILE, files)
PROPERTY_CALLBACK(on_context_property, OTF2_CallingContextRef, ID_CONTEXT, contexts)

void listen_for_references(OTF2_GlobalDefReaderCallbacks *callbacks)
{
    OTF2_GlobalDefReaderCallbacks_SetCommCallback(callbacks, on_comm);
    OTF2_GlobalDefReaderCallbacks_SetInterCommCallback(callbacks, on_inter_comm);
    OTF2_GlobalDefReaderCallbacks_SetRmaWinCallback(callbacks, on_window);
    OTF2_GlobalDefReaderCallbacks_SetIoHandleCallback(callbacks, on_handle);
    OTF2_GlobalDefReaderCallbacks_SetMetricClassCallback(callbacks, on_metric_class);
    OTF2_GlobalDefReaderCallbacks_SetMetricInstanceCallback(callbacks, on_metric_instance);
    OTF2_GlobalDefReaderCallbacks_SetCallingContextCallback(callbacks, on_context);
    OTF2_GlobalDefReaderCallbacks_SetLocationGroupPropertyCallback(callbacks, on_process_property);
    OTF2_GlobalDefReaderCallbacks_SetLocationPropertyCallback(callbacks, on_location_property);
    OTF2_GlobalDefReaderCallbacks_SetIoFilePropertyCallback(callbacks, on_file_property);
    OTF2_GlobalDefReaderCallbacks_SetCallingContextPropertyCallback(callbacks, on_context_property);
}

static void mark_throttled(struct trace *trace, uint32_t index)
{
    struct function *function = &trace->functions.items[index];

    function->throttled = true;
    function->label = keep_and_free(trace, xasprintf("%s [throttled]", function->name));
}

void apply_properties(struct trace *trace)
{
    EACH (process, trace->processes) {
        const char *state = property_text(&process->properties, PROPERTY_STATE);

        process->recorded =
            process->first < process->end && (state == NULL || strcmp(state, "unrecorded") != 0);
        process->selected = process->recorded;
        EACH (property, process->properties)
            if (strcmp(property->name, PROPERTY_THROTTLED) == 0 &&
                property->index < trace->regions.count)
                mark_throttled(trace, trace->regions.items[property->index].function);
    }
    trace->reader->calls_attribute = trace_find_attribute(trace, ATTRIBUTE_CALLS);
    trace->reader->site_attribute = trace_find_attribute(trace, ATTRIBUTE_CALL_SITE);
}

const char *property_text(const struct properties *properties, const char *name)
{
    EACH (property, *properties)
        if (strcmp(property->name, name) == 0)
            return property->text;
    return NULL;
}

double property_number(const struct properties *properties, const char *name)
{
    const char *text = property_text(properties, name);
    char *end;

    if (text == NULL)
        return NAN;

    double number = strtod(text, &end);

    return end != text && isfinite(number) ? number : NAN;
}
