/* Reads the definitions that refer to others, such as communicators and calling contexts. */
#include "tools/tprof/reader/reader.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

static OTF2_CallbackCode add_comm(struct trace *trace, OTF2_CommRef id, OTF2_StringRef name,
                                  uint32_t group, uint32_t other)
{
    struct raw_group *groups = trace->reader->groups.items;
    const char *text = string_of(trace, name);

    if (group == NONE || !claim_id(trace, ID_COMM, id))
        return OTF2_CALLBACK_SUCCESS;
    *ARRAY_ADD(trace->comms) = (struct comm){
        groups[group].paradigm, &groups[group].group, other != NONE ? &groups[other].group : NULL,
        *text != '\0' ? text : keep_and_free(trace, xasprintf("communicator %u", id)), .grid = {0}};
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

static OTF2_CallbackCode on_dimension(void *data, OTF2_CartDimensionRef id, OTF2_StringRef name,
                                      uint32_t size, OTF2_CartPeriodicity periodicity)
{
    struct trace *trace = data;

    if (claim_id(trace, ID_DIMENSION, id))
        *ARRAY_ADD(trace->reader->dimensions) =
            (struct dimension){size, periodicity == OTF2_CART_PERIODIC_TRUE};
    return OTF2_CALLBACK_SUCCESS;
}

/* A grid counts only if it has one point for each member. */
static OTF2_CallbackCode on_grid(void *data, OTF2_CartTopologyRef id, OTF2_StringRef name,
                                 OTF2_CommRef of, uint8_t count, const OTF2_CartDimensionRef *ids)
{
    struct trace *trace = data;
    uint32_t index = index_of(trace, ID_COMM, of);
    uint64_t points = 1;

    if (index == NONE || trace->comms.items[index].grid.count > 0)
        return OTF2_CALLBACK_SUCCESS;

    struct comm *comm = &trace->comms.items[index];

    for (unsigned i = 0; i < count && points <= comm->group->size; i++) {
        uint32_t dimension = index_of(trace, ID_DIMENSION, ids[i]);

        if (dimension != NONE)
            *ARRAY_ADD(comm->grid) = trace->reader->dimensions.items[dimension];
        points *= dimension != NONE ? trace->reader->dimensions.items[dimension].size : 0;
    }
    if (points == 0 || points != comm->group->size)
        comm->grid.count = 0;
    return OTF2_CALLBACK_SUCCESS;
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
    struct io_handle handle = {layer != NONE ? trace->reader->io_layers.items[layer] : "",
                               index_of(trace, ID_FILE, file), index_of(trace, ID_HANDLE, parent),
                               index_of(trace, ID_COMM, comm)};

    /* EZTrace's handles have no file, and its streams count items in place of bytes. */
    if (!trace->reader->is_eztrace && claim_id(trace, ID_HANDLE, id))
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

void listen_for_references(OTF2_GlobalDefReaderCallbacks *callbacks)
{
    OTF2_GlobalDefReaderCallbacks_SetCommCallback(callbacks, on_comm);
    OTF2_GlobalDefReaderCallbacks_SetInterCommCallback(callbacks, on_inter_comm);
    OTF2_GlobalDefReaderCallbacks_SetCartDimensionCallback(callbacks, on_dimension);
    OTF2_GlobalDefReaderCallbacks_SetCartTopologyCallback(callbacks, on_grid);
    OTF2_GlobalDefReaderCallbacks_SetRmaWinCallback(callbacks, on_window);
    OTF2_GlobalDefReaderCallbacks_SetIoHandleCallback(callbacks, on_handle);
    OTF2_GlobalDefReaderCallbacks_SetMetricClassCallback(callbacks, on_metric_class);
    OTF2_GlobalDefReaderCallbacks_SetMetricInstanceCallback(callbacks, on_metric_instance);
    OTF2_GlobalDefReaderCallbacks_SetCallingContextCallback(callbacks, on_context);
    listen_for_properties(callbacks);
}
