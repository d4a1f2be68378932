#include "tools/convert/merge/rewrite_events.h"

#include "common/base/files.h"
#include "tools/convert/failure.h"
#include "tools/convert/otf2_output.h"

#include <inttypes.h>
#include <stdlib.h>

#define SOURCE_NAME "source"

struct rewriter {
    const struct process *process;
    OTF2_EvtWriter *writer;
    OTF2_AttributeList *attributes;
};

/* As in a mapping table, an id beyond the end stands for itself. */
static uint32_t mapped(const struct rewriter *rewriter, OTF2_MappingType type, uint32_t id)
{
    return id < rewriter->process->maps[type].count ? rewriter->process->maps[type].items[id] : id;
}

_Static_assert(OTF2_TYPE_LOCATION_GROUP - OTF2_TYPE_STRING ==
                   OTF2_MAPPING_LOCATION_GROUP - OTF2_MAPPING_STRING,
               "the types of references and of mappings are listed in the same order");

static OTF2_AttributeList *mapped_attributes(const struct rewriter *rewriter,
                                             OTF2_AttributeList *attributes)
{
    OTF2_AttributeRef id;
    OTF2_AttributeValue value;
    OTF2_Type type;

    while (OTF2_AttributeList_GetNumberOfElements(attributes) > 0 &&
           OTF2_AttributeList_PopAttribute(attributes, &id, &type, &value) == OTF2_SUCCESS) {
        if (type >= OTF2_TYPE_STRING && type <= OTF2_TYPE_LOCATION_GROUP &&
            type != OTF2_TYPE_LOCATION)
            value.uint32 = mapped(rewriter, type - OTF2_TYPE_STRING, value.uint32);
        OTF2_AttributeList_AddAttribute(rewriter->attributes,
                                        mapped(rewriter, OTF2_MAPPING_ATTRIBUTE, id), type, value);
    }
    return rewriter->attributes;
}

/* The events and their fields. A field is a number, whose name gives its width, or a reference,
 * whose name is that of its mapping. Each enumeration of OTF2 is one of the numbers. */
/* clang-format off */
#define EVENTS(X) \
    X(MeasurementOnOff, U8) X(ProgramEnd, I64) X(Enter, REGION) X(Leave, REGION) \
    X(ParameterString, PARAMETER, STRING) X(ParameterInt, PARAMETER, I64) \
    X(ParameterUnsignedInt, PARAMETER, U64) X(CallingContextSample, CONTEXT, U32, GENERATOR) \
    X(MpiSend, U32, COMM, U32, U64) X(MpiIsend, U32, COMM, U32, U64, U64) \
    X(MpiRecv, U32, COMM, U32, U64) X(MpiIrecv, U32, COMM, U32, U64, U64) \
    X(MpiIsendComplete, U64) X(MpiIrecvRequest, U64) X(MpiRequestTest, U64) \
    X(MpiRequestCancelled, U64) X(MpiCollectiveBegin) X(MpiCollectiveEnd, U8, COMM, U32, U64, U64) \
    X(NonBlockingCollectiveRequest, U64) \
    X(NonBlockingCollectiveComplete, U8, COMM, U32, U64, U64, U64) \
    X(CommCreate, COMM) X(CommDestroy, COMM) \
    X(RmaWinCreate, WINDOW) X(RmaWinDestroy, WINDOW) X(RmaCollectiveBegin) \
    X(RmaCollectiveEnd, U8, U32, WINDOW, U32, U64, U64) X(RmaGroupSync, U32, WINDOW, GROUP) \
    X(RmaRequestLock, WINDOW, U32, U64, U8) X(RmaAcquireLock, WINDOW, U32, U64, U8) \
    X(RmaReleaseLock, WINDOW, U32, U64) X(RmaSync, WINDOW, U32, U8) \
    X(RmaPut, WINDOW, U32, U64, U64) X(RmaGet, WINDOW, U32, U64, U64) \
    X(RmaAtomic, WINDOW, U32, U8, U64, U64, U64) X(RmaOpCompleteBlocking, WINDOW, U64) \
    X(RmaOpCompleteNonBlocking, WINDOW, U64) X(RmaOpCompleteRemote, WINDOW, U64) \
    X(ThreadFork, U8, U32) X(ThreadJoin, U8) X(ThreadTeamBegin, COMM) X(ThreadTeamEnd, COMM) \
    X(ThreadAcquireLock, U8, U32, U32) X(ThreadReleaseLock, U8, U32, U32) \
    X(ThreadTaskCreate, COMM, U32, U32) X(ThreadTaskSwitch, COMM, U32, U32) \
    X(ThreadTaskComplete, COMM, U32, U32) X(ThreadCreate, COMM, U64) X(ThreadBegin, COMM, U64) \
    X(ThreadWait, COMM, U64) X(ThreadEnd, COMM, U64) \
    X(IoCreateHandle, HANDLE, U8, U32, U32) X(IoDestroyHandle, HANDLE) \
    X(IoDuplicateHandle, HANDLE, HANDLE, U32) X(IoSeek, HANDLE, I64, U8, U64) \
    X(IoChangeStatusFlags, HANDLE, U32) X(IoDeleteFile, U8, IO_FILE) \
    X(IoOperationBegin, HANDLE, U8, U32, U64, U64) X(IoOperationIssued, HANDLE, U64) \
    X(IoOperationComplete, HANDLE, U64, U64) X(IoOperationCancelled, HANDLE, U64) \
    X(IoAcquireLock, HANDLE, U8) X(IoReleaseLock, HANDLE, U8) X(IoTryLock, HANDLE, U8)

#define FIELD_U8(USE, name) USE##_NUMBER(uint8_t, name)
#define FIELD_U32(USE, name) USE##_NUMBER(uint32_t, name)
#define FIELD_U64(USE, name) USE##_NUMBER(uint64_t, name)
#define FIELD_I64(USE, name) USE##_NUMBER(int64_t, name)
#define FIELD_STRING(USE, name) USE##_REFERENCE(OTF2_MAPPING_STRING, name)
#define FIELD_PARAMETER(USE, name) USE##_REFERENCE(OTF2_MAPPING_PARAMETER, name)
#define FIELD_REGION(USE, name) USE##_REFERENCE(OTF2_MAPPING_REGION, name)
#define FIELD_COMM(USE, name) USE##_REFERENCE(OTF2_MAPPING_COMM, name)
#define FIELD_GROUP(USE, name) USE##_REFERENCE(OTF2_MAPPING_GROUP, name)
#define FIELD_WINDOW(USE, name) USE##_REFERENCE(OTF2_MAPPING_RMA_WIN, name)
#define FIELD_HANDLE(USE, name) USE##_REFERENCE(OTF2_MAPPING_IO_HANDLE, name)
#define FIELD_IO_FILE(USE, name) USE##_REFERENCE(OTF2_MAPPING_IO_FILE, name)
#define FIELD_CONTEXT(USE, name) USE##_REFERENCE(OTF2_MAPPING_CALLING_CONTEXT, name)
#define FIELD_GENERATOR(USE, name) USE##_REFERENCE(OTF2_MAPPING_INTERRUPT_GENERATOR, name)
#define FIELD_(USE, name)

/* A field is used twice: declared as a parameter of the reader's callback, and passed on to the
 * writer. An event has at most six, and those that it lacks are empty. */
#define DECLARE_NUMBER(type, name) , type name
#define DECLARE_REFERENCE(mapping, name) , uint32_t name
#define PASS_NUMBER(type, name) , name
#define PASS_REFERENCE(mapping, name) , mapped(rewriter, mapping, name)
#define SIX_FIELDS(USE, A, B, C, D, E, F, ...) \
    FIELD_##A(USE, a) FIELD_##B(USE, b) FIELD_##C(USE, c) FIELD_##D(USE, d) FIELD_##E(USE, e) \
    FIELD_##F(USE, f)
#define FIELDS(USE, ...) SIX_FIELDS(USE, __VA_ARGS__, , , , , , )

#define DEFINE_CALLBACK(Event, ...) \
    static OTF2_CallbackCode on_##Event(OTF2_LocationRef location, OTF2_TimeStamp time, \
        uint64_t position, void *data, OTF2_AttributeList *attributes FIELDS(DECLARE, __VA_ARGS__)) \
    { \
        const struct rewriter *rewriter = data; \
        (void)location, (void)position; \
        OTF2_EvtWriter_##Event(rewriter->writer, mapped_attributes(rewriter, attributes), \
                               time FIELDS(PASS, __VA_ARGS__)); \
        return OTF2_CALLBACK_SUCCESS; \
    }
#define SET_CALLBACK(Event, ...) OTF2_EvtReaderCallbacks_Set##Event##Callback(callbacks, on_##Event);
/* clang-format on */

EVENTS(DEFINE_CALLBACK)

static OTF2_CallbackCode on_metric(OTF2_LocationRef location, OTF2_TimeStamp time,
                                   uint64_t position, void *data, OTF2_AttributeList *attributes,
                                   OTF2_MetricRef metric, uint8_t count, const OTF2_Type *types,
                                   const OTF2_MetricValue *values)
{
    const struct rewriter *rewriter = data;

    (void)location, (void)position;
    OTF2_EvtWriter_Metric(rewriter->writer, mapped_attributes(rewriter, attributes), time,
                          mapped(rewriter, OTF2_MAPPING_METRIC, metric), count, types, values);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_program_begin(OTF2_LocationRef location, OTF2_TimeStamp time,
                                          uint64_t position, void *data,
                                          OTF2_AttributeList *attributes, OTF2_StringRef name,
                                          uint32_t count, const OTF2_StringRef *arguments)
{
    const struct rewriter *rewriter = data;
    OTF2_StringRef *words = xcalloc(count, sizeof *words);

    (void)location, (void)position;
    for (uint32_t i = 0; i < count; i++)
        words[i] = mapped(rewriter, OTF2_MAPPING_STRING, arguments[i]);
    OTF2_EvtWriter_ProgramBegin(rewriter->writer, mapped_attributes(rewriter, attributes), time,
                                mapped(rewriter, OTF2_MAPPING_STRING, name), count, words);
    free(words);
    return OTF2_CALLBACK_SUCCESS;
}

static void pass_events(OTF2_Reader *source, struct rewriter *rewriter, uint64_t count)
{
    OTF2_EvtReader *events = NULL;

    if (OTF2_Reader_SetSerialCollectiveCallbacks(source) == OTF2_SUCCESS &&
        OTF2_Reader_SelectLocation(source, 0) == OTF2_SUCCESS &&
        OTF2_Reader_OpenEvtFiles(source) == OTF2_SUCCESS)
        events = OTF2_Reader_GetEvtReader(source, 0);
    if (events == NULL)
        return;

    OTF2_EvtReaderCallbacks *callbacks = OTF2_EvtReaderCallbacks_New();

    EVENTS(SET_CALLBACK)
    OTF2_EvtReaderCallbacks_SetMetricCallback(callbacks, on_metric);
    OTF2_EvtReaderCallbacks_SetProgramBeginCallback(callbacks, on_program_begin);
    OTF2_Reader_RegisterEvtCallbacks(source, events, callbacks, rewriter);
    OTF2_Reader_ReadLocalEvents(source, events, count, &count);
    OTF2_EvtReaderCallbacks_Delete(callbacks);
}

bool rewrite_prepare(const char *folder)
{
    OTF2_Archive *archive = otf2_output_open(folder, SOURCE_NAME, 0);

    return archive != NULL && otf2_output_close(archive);
}

bool rewrite_events(const char *folder, const struct process *process,
                    const struct location *location, OTF2_EvtWriter *writer)
{
    struct rewriter rewriter = {process, writer, OTF2_AttributeList_New()};
    char *file = xasprintf("%s/%" PRIu32 ".evt", process->folder, location->file);
    char *link = xasprintf("%s/" SOURCE_NAME "/0.evt", folder);
    char *anchor = xasprintf("%s/" SOURCE_NAME ".otf2", folder);
    bool is_linked = link_or_copy(file, link) || failure_note_errno("copy", file);
    OTF2_Reader *source = is_linked ? OTF2_Reader_Open(anchor) : NULL;
    uint64_t written = 0;

    if (source != NULL) {
        pass_events(source, &rewriter, location->events);
        OTF2_Reader_Close(source);
    }
    /* The reader skips a kind of event that has no callback. */
    OTF2_EvtWriter_GetNumberOfEvents(writer, &written);
    if (written != location->events)
        failure_note("only %" PRIu64 " of the %" PRIu64 " events in %s could be copied", written,
                     location->events, file);
    OTF2_AttributeList_Delete(rewriter.attributes);
    free(anchor);
    free(link);
    free(file);
    return !failure_is_noted();
}
