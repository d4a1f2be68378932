#include "tools/convert/families/io/events.h"

#include "common/base/sort.h"
#include "tools/convert/attributes.h"
#include "tools/convert/families/io/handles.h"
#include "tools/convert/families/io/paths.h"

#include <stdlib.h>
#include <unistd.h>

struct io_converter {
    struct handle_table table;
    struct path_table paths;
    uint64_t operations;
    uint64_t fetched; /* the bytes of an IO_FETCH, for the next event */
    const struct conversion *conversion;
    struct map
        issued; /* from a non-blocking operation that has begun to its handle in the events */
    ARRAY(uint32_t) copied; /* the shared handles that have got copies since the last gap */
};

/* What an open operation keeps in its scope's data. */
enum {
    SCOPE_HANDLE,
    SCOPE_MOVED,
    SCOPE_ID
};

/* What a metadata call keeps in its scope's data. */
enum {
    SUBJECT_HANDLE,
    SUBJECT_FILE,
    SUBJECT_ERROR,
    SUBJECT_MAPPED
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

    handle_table_read(&converter->table, &conversion->digest,
                      conversion->header.ids[TPROF_ID_IO_HANDLE]);
    handle_table_renumber(&converter->table, &conversion->digest);
    path_table_read(&converter->paths, &conversion->digest, &conversion->header);
    converter->conversion = conversion;
    return converter;
}

static struct handle_entry *entry_at(const struct io_converter *converter, uint32_t index)
{
    return &converter->table.handles.items[index];
}

/* Returns the number that the events give to the process's `handle`. That is IO_NO_HANDLE if the
 * handle's definition is missing, in which case its records are dropped. */
static OTF2_IoHandleRef use_handle(struct io_converter *converter, uint32_t handle)
{
    uint32_t index = handle_table_index(&converter->table, handle);

    if (index == IO_NO_HANDLE)
        return index;
    if (entry_at(converter, index)->open_copy != IO_NO_HANDLE)
        index = entry_at(converter, index)->open_copy;
    entry_at(converter, index)->is_used = true;
    return index;
}

/* The same for an opening. */
static OTF2_IoHandleRef open_handle(struct io_converter *converter, uint32_t handle)
{
    uint32_t index = handle_table_index(&converter->table, handle);

    if (index == IO_NO_HANDLE || !entry_at(converter, index)->definition.is_shared)
        return index;

    uint32_t copy = handle_table_copy(&converter->table, index);

    *ARRAY_ADD(converter->copied) = index;
    return entry_at(converter, index)->open_copy = copy;
}

/* The same for a closing. A shared handle itself stays open, so one of its openings that the events
 * lack becomes a copy now. */
static OTF2_IoHandleRef close_handle(struct io_converter *converter, uint32_t handle)
{
    struct handle_entry *entry = handle_table_find(&converter->table, handle);

    if (entry != NULL && entry->definition.is_shared && entry->open_copy == IO_NO_HANDLE)
        open_handle(converter, handle);

    OTF2_IoHandleRef ref = use_handle(converter, handle);

    if (ref != IO_NO_HANDLE && entry_at(converter, ref)->copy_of != IO_NO_HANDLE)
        entry_at(converter, entry_at(converter, ref)->copy_of)->open_copy =
            entry_at(converter, ref)->open_copy;
    return ref;
}

/* A copy is known to be open only on the thread that opened it, and until the next gap. */
static void forget_copies(struct io_converter *converter)
{
    EACH (index, converter->copied)
        entry_at(converter, *index)->open_copy = IO_NO_HANDLE;
    converter->copied.count = 0;
}

static OTF2_AttributeList *attributes_of(struct io_converter *converter, struct timeline *timeline)
{
    if (converter->fetched == 0)
        return NULL;
    OTF2_AttributeList_AddUint64(timeline->attributes, FETCHED_BYTES_ATTRIBUTE, converter->fetched);
    converter->fetched = 0;
    return timeline->attributes;
}

/* `original` is what use_handle has returned, or IO_NO_HANDLE for what the definition says. */
static void convert_open(struct io_converter *converter, struct timeline *timeline, uint32_t handle,
                         OTF2_IoHandleRef original)
{
    OTF2_IoHandleRef ref = open_handle(converter, handle);

    if (ref == IO_NO_HANDLE)
        return;

    const struct io_definition *definition = &entry_at(converter, ref)->definition;

    entry_at(converter, ref)->is_opened = true;
    original = original != IO_NO_HANDLE ? original : definition->original;
    if (original != IO_NO_HANDLE) {
        entry_at(converter, original)->is_used = true;
        OTF2_EvtWriter_IoDuplicateHandle(timeline->writer, NULL, timeline->time, original,
                                         definition->handle, io_status_flags(definition));
    } else {
        OTF2_EvtWriter_IoCreateHandle(timeline->writer, NULL, timeline->time, definition->handle,
                                      io_access_mode(definition), io_creation_flags(definition),
                                      io_status_flags(definition));
    }
}

static void convert_close(struct io_converter *converter, struct timeline *timeline,
                          uint32_t handle)
{
    OTF2_IoHandleRef ref = close_handle(converter, handle);

    if (ref != IO_NO_HANDLE)
        OTF2_EvtWriter_IoDestroyHandle(timeline->writer, NULL, timeline->time, ref);
}

static void convert_seek(struct io_converter *converter, struct timeline *timeline,
                         const struct io_seek *seek)
{
    static const OTF2_IoSeekOption origins[] = {
        [SEEK_SET] = OTF2_IO_SEEK_FROM_START, [SEEK_CUR] = OTF2_IO_SEEK_FROM_CURRENT,
        [SEEK_END] = OTF2_IO_SEEK_FROM_END,   [SEEK_DATA] = OTF2_IO_SEEK_DATA,
        [SEEK_HOLE] = OTF2_IO_SEEK_HOLE,
    };
    OTF2_IoHandleRef ref = seek != NULL ? use_handle(converter, seek->handle) : IO_NO_HANDLE;
    uint32_t whence = seek != NULL ? seek->whence & ~IO_BY_MPI : 0;

    if (ref != IO_NO_HANDLE && whence < COUNT_OF(origins))
        OTF2_EvtWriter_IoSeek(timeline->writer, attributes_of(converter, timeline), timeline->time,
                              ref, seek->offset, origins[whence], seek->result);
}

/* Returns what use_handle does, or IO_NO_HANDLE if nothing was written. */
static OTF2_IoHandleRef write_begin(struct io_converter *converter, struct timeline *timeline,
                                    uint32_t handle, uint32_t mode, OTF2_IoOperationFlag flags,
                                    uint64_t asked, uint64_t id)
{
    static const OTF2_IoOperationMode modes[IO_MODES] = {
        [IO_READ] = OTF2_IO_OPERATION_MODE_READ,
        [IO_WRITE] = OTF2_IO_OPERATION_MODE_WRITE,
        [IO_FLUSH] = OTF2_IO_OPERATION_MODE_FLUSH,
    };
    OTF2_IoHandleRef ref = mode < IO_MODES ? use_handle(converter, handle) : IO_NO_HANDLE;

    if (ref != IO_NO_HANDLE)
        OTF2_EvtWriter_IoOperationBegin(timeline->writer, attributes_of(converter, timeline),
                                        timeline->time, ref, modes[mode], flags, asked, id);
    return ref;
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
    OTF2_IoHandleRef ref =
        transfer != NULL
            ? write_begin(converter, timeline, transfer->handle, transfer->mode & ~IO_BY_MPI,
                          OTF2_IO_OPERATION_FLAG_NONE, transfer->asked, id)
            : IO_NO_HANDLE;

    if (ref != IO_NO_HANDLE)
        timeline_open(timeline, (struct open_scope){close_operation, {ref, transfer->moved, id}});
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
    OTF2_IoHandleRef ref =
        operation != NULL ? write_begin(converter, timeline, operation->handle, operation->mode,
                                        flags_of(operation), operation->asked, id)
                          : IO_NO_HANDLE;

    if (ref != IO_NO_HANDLE)
        timeline_open(timeline, (struct open_scope){close_operation, {ref, IO_FAILED, id}});
}

static void convert_operation_end(struct io_converter *converter, struct timeline *timeline,
                                  const struct io_outcome *outcome)
{
    struct open_scope *scope = timeline_find(timeline, close_operation);

    if (outcome != NULL && scope != NULL &&
        scope->data[SCOPE_HANDLE] == use_handle(converter, outcome->handle))
        scope->data[SCOPE_MOVED] = outcome->moved;
}

static void convert_issue(struct io_converter *converter, struct timeline *timeline,
                          const struct io_operation *operation)
{
    OTF2_IoHandleRef ref =
        operation != NULL ? write_begin(converter, timeline, operation->handle, operation->mode,
                                        flags_of(operation) | OTF2_IO_OPERATION_FLAG_NON_BLOCKING,
                                        operation->asked, issued_id(operation->id))
                          : IO_NO_HANDLE;

    if (ref == IO_NO_HANDLE)
        return;
    OTF2_EvtWriter_IoOperationIssued(timeline->writer, NULL, timeline->time, ref,
                                     issued_id(operation->id));
    map_set(&converter->issued, operation->id, ref);
}

/* An operation that is not known to have begun did so on a later thread, or else in a gap. */
static void convert_complete(struct io_converter *converter, struct timeline *timeline,
                             const struct io_outcome *outcome)
{
    const struct conversion *conversion = converter->conversion;

    if (outcome == NULL || handle_table_find(&converter->table, outcome->handle) == NULL)
        return;

    OTF2_IoHandleRef ref = map_take(&converter->issued, outcome->id);
    bool is_unknown = ref == MAP_ABSENT;

    if (is_unknown && (conversion->has_gaps || conversion->is_summed))
        return;
    OTF2_EvtWriter_IoOperationComplete(timeline->writer, NULL, timeline->time,
                                       is_unknown ? use_handle(converter, outcome->handle) : ref,
                                       outcome->moved, issued_id(outcome->id));
}

/* OTF2 has no event for most metadata calls, so what is known of one goes to its Leave. */
static void close_subject(struct timeline *timeline, const struct open_scope *scope)
{
    const uint64_t *data = scope->data;
    OTF2_AttributeList *list = timeline->attributes;

    /* A call that a gap cuts may have several. */
    if (timeline->has_attributes)
        return;
    if (data[SUBJECT_HANDLE] != IO_NO_HANDLE)
        OTF2_AttributeList_AddIoHandleRef(list, IO_HANDLE_ATTRIBUTE,
                                          (uint32_t)data[SUBJECT_HANDLE]);
    if (data[SUBJECT_FILE] != IO_NO_PATH)
        OTF2_AttributeList_AddIoFileRef(list, IO_FILE_ATTRIBUTE, (uint32_t)data[SUBJECT_FILE]);
    if (data[SUBJECT_ERROR] != 0)
        OTF2_AttributeList_AddUint64(list, IO_ERROR_ATTRIBUTE, data[SUBJECT_ERROR]);
    if (data[SUBJECT_MAPPED] != 0)
        OTF2_AttributeList_AddUint64(list, MAPPED_BYTES_ATTRIBUTE, data[SUBJECT_MAPPED]);
    timeline->has_attributes = true;
}

static struct open_scope *innermost_scope(const struct timeline *timeline)
{
    size_t depth = timeline->scopes.count;

    return depth > 0 ? &timeline->scopes.items[depth - 1] : NULL;
}

static void convert_subject(struct io_converter *converter, struct timeline *timeline,
                            const struct io_subject *subject)
{
    const struct open_scope *call = innermost_scope(timeline);

    if (subject == NULL || call == NULL || call->close != NULL)
        return;

    uint32_t handle = use_handle(converter, subject->handle);
    uint32_t file = path_table_file(&converter->paths, subject->path);

    if (handle != IO_NO_HANDLE || file != IO_NO_PATH)
        timeline_open(timeline, (struct open_scope){close_subject, {handle, file}});
}

static void add_to_subject(const struct timeline *timeline, int member, const uint64_t *value)
{
    struct open_scope *scope = innermost_scope(timeline);

    if (value != NULL && scope != NULL && scope->close == close_subject)
        scope->data[member] = *value;
}

/* A call that goes on after a gap gets no operation, since that did not begin then. Its Leave says
 * what it was made on. */
static void convert_state_call(struct io_converter *converter, struct timeline *timeline,
                               const struct io_state_call *call)
{
    if (call != NULL)
        convert_subject(converter, timeline,
                        call->charge.kind == TOTALS_IO_ON_PATH
                            ? &(struct io_subject){IO_NO_HANDLE, call->charge.id}
                            : &(struct io_subject){call->charge.id, IO_NO_PATH});
}

void io_convert_record(void *state, struct timeline *timeline, const struct record *record)
{
    struct io_converter *converter = state;
    const struct io_reference *reference = RECORD_AS(record, struct io_reference);
    const struct io_duplicate *duplicate = RECORD_AS(record, struct io_duplicate);

    switch (record->kind) {
    case IO_OPEN:
        if (reference != NULL)
            convert_open(converter, timeline, reference->handle, IO_NO_HANDLE);
        break;
    case IO_DUPLICATE:
        if (duplicate != NULL)
            convert_open(converter, timeline, duplicate->handle,
                         use_handle(converter, duplicate->original));
        break;
    case IO_STATE_CALL:
        convert_state_call(converter, timeline, RECORD_AS(record, struct io_state_call));
        break;
    case IO_CLOSE:
        if (reference != NULL)
            convert_close(converter, timeline, reference->handle);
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
        convert_operation_end(converter, timeline, RECORD_AS(record, struct io_outcome));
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
    case IO_SUBJECT:
        convert_subject(converter, timeline, RECORD_AS(record, struct io_subject));
        break;
    case IO_ERROR:
        add_to_subject(timeline, SUBJECT_ERROR, RECORD_AS(record, uint64_t));
        break;
    case IO_MAPPED:
        add_to_subject(timeline, SUBJECT_MAPPED, RECORD_AS(record, uint64_t));
        break;
    default:
        break;
    }
}

void io_convert_thread_end(void *state, struct timeline *timeline)
{
    (void)timeline;
    forget_copies(state);
}

/* An operation that is open when a gap begins completes within the gap, so it gets no end. */
void io_convert_gap(void *state, struct timeline *timeline)
{
    struct io_converter *converter = state;

    EACH (scope, timeline->scopes)
        if (scope->close == close_operation)
            *scope = (struct open_scope){close_subject, {scope->data[SCOPE_HANDLE], IO_NO_PATH}};
    converter->fetched = 0;
    forget_copies(converter);
}

void io_convert_slice(void *state, struct totals_slice *slice)
{
    struct io_converter *converter = state;

    for (size_t i = 0; i < slice->rows; i++) {
        struct totals_row row = totals_row_at(slice, i);

        if (row.kind == TOTALS_IO_ON_HANDLE || row.kind == TOTALS_IO_COMPLETED)
            row.id = handle_table_index(&converter->table, row.id);
        else if (row.kind == TOTALS_IO_ON_PATH)
            row.id = path_table_file(&converter->paths, row.id);
        totals_set_row(slice, i, &row);
    }
}

void io_convert_end(void *state, struct conversion *conversion)
{
    struct io_converter *converter = state;
    const struct intern *files = &converter->paths.files;

    EACH (entry, converter->table.handles) {
        struct io_reference reference = {entry->definition.handle};
        struct io_duplicate copy = {reference.handle, entry->copy_of};

        if (copy.original != IO_NO_HANDLE)
            records_add(&conversion->digest, IO_COPIED_HANDLE, &copy, sizeof copy, NULL, 0);
        if (entry->is_used && !entry->is_opened && !entry->definition.is_inherited)
            records_add(&conversion->digest, IO_OPENED_UNSEEN, &reference, sizeof reference, NULL,
                        0);
    }
    for (uint32_t file = 0; file < intern_count(files); file++)
        records_add(&conversion->digest, IO_NAMED_FILE, intern_key(files, file),
                    intern_size(files, file) + 1, NULL, 0);
    path_table_free(&converter->paths);
    handle_table_free(&converter->table);
    map_free(&converter->issued);
    free(converter->copied.items);
    free(converter);
}
