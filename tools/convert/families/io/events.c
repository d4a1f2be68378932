#include "tools/convert/families/io/events.h"

#include "common/base/sort.h"
#include "tools/convert/attributes.h"
#include "tools/convert/families/io/handles.h"

#include <stdlib.h>
#include <unistd.h>

struct io_converter {
    struct handle_table table;
    struct handle_entry *recent; /* saves the look-up when calls on one file follow each other */
    uint64_t operations;
    uint64_t fetched; /* the bytes of an IO_FETCH, for the next event */
    bool has_gaps;
    struct intern issued; /* the ids of non-blocking operations, if there are gaps */
};

/* What an open operation keeps in its scope's data. */
enum {
    SCOPE_HANDLE,
    SCOPE_MOVED,
    SCOPE_ID
};

/* Blocking operations are numbered here and get even ids. Non-blocking ones are numbered by the
 * adapter and get odd ids. */
static uint64_t blocking_id(struct io_converter *converter)
{
    return 2 * converter->operations++;
}

static uint64_t issued_id(uint64_t id)
{
    return 2 * id + 1;
}

void *io_convert_begin(struct conversion *conversion)
{
    struct io_converter *converter = xcalloc(1, sizeof *converter);

    handle_table_read(&converter->table, &conversion->digest, &conversion->header);
    converter->has_gaps = conversion->has_gaps;
    return converter;
}

/* Returns NULL if the handle's definition is missing, in which case its records are dropped. */
static struct handle_entry *use_handle(struct io_converter *converter, uint32_t handle)
{
    if (converter->recent == NULL || converter->recent->definition.handle != handle)
        converter->recent = handle_table_find(&converter->table, handle);
    if (converter->recent != NULL)
        converter->recent->is_used = true;
    return converter->recent;
}

static OTF2_AttributeList *attributes_of(struct io_converter *converter, struct timeline *timeline)
{
    if (converter->fetched == 0)
        return NULL;
    OTF2_AttributeList_AddUint64(timeline->attributes, FETCHED_BYTES_ATTRIBUTE, converter->fetched);
    converter->fetched = 0;
    return timeline->attributes;
}

static void convert_open(struct io_converter *converter, struct timeline *timeline, uint32_t handle)
{
    struct handle_entry *entry = use_handle(converter, handle);
    const struct io_definition *definition;

    if (entry == NULL)
        return;
    entry->is_opened = true;
    definition = &entry->definition;
    if (definition->original != IO_NO_HANDLE && use_handle(converter, definition->original) != NULL)
        OTF2_EvtWriter_IoDuplicateHandle(timeline->writer, NULL, timeline->time,
                                         definition->original, handle, io_status_flags(definition));
    else
        OTF2_EvtWriter_IoCreateHandle(timeline->writer, NULL, timeline->time, handle,
                                      io_access_mode(definition), io_creation_flags(definition),
                                      io_status_flags(definition));
}

static void convert_seek(struct io_converter *converter, struct timeline *timeline,
                         const struct io_seek *seek)
{
    static const OTF2_IoSeekOption origins[] = {
        [SEEK_SET] = OTF2_IO_SEEK_FROM_START, [SEEK_CUR] = OTF2_IO_SEEK_FROM_CURRENT,
        [SEEK_END] = OTF2_IO_SEEK_FROM_END,   [SEEK_DATA] = OTF2_IO_SEEK_DATA,
        [SEEK_HOLE] = OTF2_IO_SEEK_HOLE,
    };

    if (seek != NULL && seek->whence < COUNT_OF(origins) &&
        use_handle(converter, seek->handle) != NULL)
        OTF2_EvtWriter_IoSeek(timeline->writer, attributes_of(converter, timeline), timeline->time,
                              seek->handle, seek->offset, origins[seek->whence], seek->result);
}

static bool write_begin(struct io_converter *converter, struct timeline *timeline, uint32_t handle,
                        uint32_t mode, OTF2_IoOperationFlag flags, uint64_t asked, uint64_t id)
{
    static const OTF2_IoOperationMode modes[IO_MODES] = {
        [IO_READ] = OTF2_IO_OPERATION_MODE_READ,
        [IO_WRITE] = OTF2_IO_OPERATION_MODE_WRITE,
        [IO_FLUSH] = OTF2_IO_OPERATION_MODE_FLUSH,
    };

    if (mode >= IO_MODES || use_handle(converter, handle) == NULL)
        return false;
    OTF2_EvtWriter_IoOperationBegin(timeline->writer, attributes_of(converter, timeline),
                                    timeline->time, handle, modes[mode], flags, asked, id);
    return true;
}

static void close_operation(struct timeline *timeline, const struct open_scope *scope)
{
    OTF2_EvtWriter_IoOperationComplete(timeline->writer, NULL, timeline->time,
                                       (uint32_t)scope->data[SCOPE_HANDLE],
                                       scope->data[SCOPE_MOVED], scope->data[SCOPE_ID]);
}

static void convert_transfer(struct io_converter *converter, struct timeline *timeline,
                             const struct io_transfer *transfer)
{
    uint64_t id = blocking_id(converter);

    if (transfer != NULL && write_begin(converter, timeline, transfer->handle, transfer->mode,
                                        OTF2_IO_OPERATION_FLAG_NONE, transfer->asked, id))
        timeline_open(timeline, (struct open_scope){close_operation,
                                                    {transfer->handle, transfer->moved, id}});
}

static OTF2_IoOperationFlag flags_of(const struct io_operation *operation)
{
    return operation->is_collective ? OTF2_IO_OPERATION_FLAG_COLLECTIVE
                                    : OTF2_IO_OPERATION_FLAG_NONE;
}

static void convert_operation_begin(struct io_converter *converter, struct timeline *timeline,
                                    const struct io_operation *operation)
{
    uint64_t id = blocking_id(converter);

    if (operation != NULL && write_begin(converter, timeline, operation->handle, operation->mode,
                                         flags_of(operation), operation->asked, id))
        timeline_open(timeline,
                      (struct open_scope){close_operation, {operation->handle, IO_FAILED, id}});
}

static void convert_operation_end(struct timeline *timeline, const struct io_outcome *outcome)
{
    struct open_scope *scope = timeline_find(timeline, close_operation);

    if (outcome != NULL && scope != NULL && scope->data[SCOPE_HANDLE] == outcome->handle)
        scope->data[SCOPE_MOVED] = outcome->moved;
}

static void convert_issue(struct io_converter *converter, struct timeline *timeline,
                          const struct io_operation *operation)
{
    if (operation == NULL || !write_begin(converter, timeline, operation->handle, operation->mode,
                                          flags_of(operation) | OTF2_IO_OPERATION_FLAG_NON_BLOCKING,
                                          operation->asked, issued_id(operation->id)))
        return;
    OTF2_EvtWriter_IoOperationIssued(timeline->writer, NULL, timeline->time, operation->handle,
                                     issued_id(operation->id));
    if (converter->has_gaps)
        intern(&converter->issued, &operation->id, sizeof operation->id, NULL);
}

static void convert_complete(struct io_converter *converter, struct timeline *timeline,
                             const struct io_outcome *outcome)
{
    uint32_t index;

    if (outcome == NULL || use_handle(converter, outcome->handle) == NULL ||
        (converter->has_gaps &&
         !intern_find(&converter->issued, &outcome->id, sizeof outcome->id, &index)))
        return;
    OTF2_EvtWriter_IoOperationComplete(timeline->writer, NULL, timeline->time, outcome->handle,
                                       outcome->moved, issued_id(outcome->id));
}

void io_convert_record(void *state, struct timeline *timeline, const struct record *record)
{
    struct io_converter *converter = state;
    const struct io_reference *reference = RECORD_AS(record, struct io_reference);

    switch (record->kind) {
    case IO_OPEN:
        if (reference != NULL)
            convert_open(converter, timeline, reference->handle);
        break;
    case IO_CLOSE:
        if (reference != NULL && use_handle(converter, reference->handle) != NULL)
            OTF2_EvtWriter_IoDestroyHandle(timeline->writer, NULL, timeline->time,
                                           reference->handle);
        break;
    case IO_SEEK:
        convert_seek(converter, timeline, RECORD_AS(record, struct io_seek));
        break;
    case IO_TRANSFER:
        convert_transfer(converter, timeline, RECORD_AS(record, struct io_transfer));
        break;
    case IO_BEGIN:
        convert_operation_begin(converter, timeline, RECORD_AS(record, struct io_operation));
        break;
    case IO_END:
        convert_operation_end(timeline, RECORD_AS(record, struct io_outcome));
        break;
    case IO_ISSUE:
        convert_issue(converter, timeline, RECORD_AS(record, struct io_operation));
        break;
    case IO_COMPLETE:
        convert_complete(converter, timeline, RECORD_AS(record, struct io_outcome));
        break;
    case IO_FETCH:
        if (RECORD_AS(record, uint64_t) != NULL)
            converter->fetched = *RECORD_AS(record, uint64_t);
        break;
    default:
        break;
    }
}

void io_convert_end(void *state, struct conversion *conversion)
{
    struct io_converter *converter = state;

    EACH (entry, converter->table.handles) {
        struct io_reference reference = {entry->definition.handle};

        if (entry->is_used && !entry->is_opened && !entry->definition.is_inherited)
            records_add(&conversion->digest, IO_OPENED_UNSEEN, &reference, sizeof reference, NULL,
                        0);
    }
    handle_table_free(&converter->table);
    intern_free(&converter->issued);
    free(converter);
}
