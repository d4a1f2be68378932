/* Reads the properties of processes, locations and calling contexts, and looks them up by name. */
#include "tools/tprof/reader/reader.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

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
PROPERTY_CALLBACK(on_context_property, OTF2_CallingContextRef, ID_CONTEXT, contexts)

void listen_for_properties(OTF2_GlobalDefReaderCallbacks *callbacks)
{
    OTF2_GlobalDefReaderCallbacks_SetLocationGroupPropertyCallback(callbacks, on_process_property);
    OTF2_GlobalDefReaderCallbacks_SetLocationPropertyCallback(callbacks, on_location_property);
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
    find_unseen_mpi(trace);
    trace->reader->calls_attribute = trace_find_attribute(trace, ATTRIBUTE_CALLS);
    trace->reader->site_attribute = trace_find_attribute(trace, ATTRIBUTE_CALL_SITE);
    trace->reader->periods_attribute = trace_find_attribute(trace, ATTRIBUTE_PERIODS);
    trace->reader->summed_attribute = trace_find_attribute(trace, ATTRIBUTE_SUMMED);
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
