/* The second step of the I/O family: defines the archive's files and handles. Files with the same
 * path are one file, but each process has its own handles. */
#include "common/base/sort.h"
#include "common/format/names.h"
#include "tools/convert/attributes.h"
#include "tools/convert/families/io/events.h"
#include "tools/convert/families/io/handles.h"

#include <stdlib.h>

/* The paradigms as OTF2's documentation knows them. */
static const struct {
    const char *identification, *name;
    OTF2_IoParadigmClass class;
    OTF2_IoParadigmFlag flags;
} paradigms[IO_LAYERS] = {
    [IO_POSIX] = {"POSIX", "POSIX I/O", OTF2_IO_PARADIGM_CLASS_SERIAL, OTF2_IO_PARADIGM_FLAG_OS},
    [IO_STDIO] = {"ISOC", "ISO C I/O", OTF2_IO_PARADIGM_CLASS_SERIAL, OTF2_IO_PARADIGM_FLAG_NONE},
    [IO_MPI] = {"MPI-IO", "MPI-IO", OTF2_IO_PARADIGM_CLASS_PARALLEL, OTF2_IO_PARADIGM_FLAG_NONE},
};

struct global_handle {
    struct io_definition definition;
    uint32_t process;
    OTF2_IoFileRef file;
    OTF2_IoHandleRef parent;
    OTF2_CommRef comm;
};

struct io_unifier {
    struct map file_numbers; /* from the reference of a path's string to the index in `files` */
    ARRAY(OTF2_StringRef) files;
    ARRAY(struct global_handle) handles;
    OTF2_StringRef identifications[IO_LAYERS], names[IO_LAYERS];
};

static void *unify_begin(struct merged_run *run)
{
    (void)run;
    return xcalloc(1, sizeof(struct io_unifier));
}

static void add_copies(struct handle_table *table, const struct records *digest)
{
    struct record record;

    for (size_t cursor = 0; records_next(digest, &cursor, &record);) {
        const struct io_duplicate *copy = RECORD_AS(&record, struct io_duplicate);

        if (record.kind == IO_COPIED_HANDLE && copy != NULL && copy->original < copy->handle &&
            copy->handle == table->handles.count)
            map_set(&table->ids, copy->handle, handle_table_copy(table, copy->original));
    }
}

static void mark_unseen_openings(struct handle_table *table, const struct records *digest)
{
    struct record record;

    for (size_t cursor = 0; records_next(digest, &cursor, &record);) {
        const struct io_reference *reference = RECORD_AS(&record, struct io_reference);
        struct handle_entry *entry = record.kind == IO_OPENED_UNSEEN && reference != NULL
                                         ? handle_table_find(table, reference->handle)
                                         : NULL;

        if (entry != NULL)
            entry->definition.is_inherited = true;
    }
}

static OTF2_IoFileRef define_file(struct io_unifier *unifier, struct merged_run *run,
                                  const char *path)
{
    OTF2_StringRef name = define_string(&run->definitions, path);
    OTF2_IoFileRef file = map_number(&unifier->file_numbers, name);

    if (file == unifier->files.count)
        *ARRAY_ADD(unifier->files) = name;
    return file;
}

/* Returns their number. */
static uint32_t add_named_files(struct io_unifier *unifier, struct merged_run *run,
                                struct process *process, const struct records *digest)
{
    struct record record;
    uint32_t count = 0;

    for (size_t cursor = 0; records_next(digest, &cursor, &record);)
        if (record.kind == IO_NAMED_FILE)
            process_map(process, OTF2_MAPPING_IO_FILE, count++,
                        define_file(unifier, run, record_text(&record, 0)));
    return count;
}

static void map_attributes(struct merged_run *run, struct process *process)
{
    attributes_map(run, process, FETCHED_BYTES_ATTRIBUTE, ATTRIBUTE_FETCHED_BYTES,
                   "What stdio read from the kernel in this call");
    attributes_map(run, process, IO_ERROR_ATTRIBUTE, ATTRIBUTE_IO_ERROR,
                   "The errno with which this call failed");
    attributes_map(run, process, MAPPED_BYTES_ATTRIBUTE, ATTRIBUTE_MAPPED_BYTES,
                   "The length of the mapping that this call made");
    process_map(process, OTF2_MAPPING_ATTRIBUTE, IO_FILE_ATTRIBUTE,
                define_attribute(&run->definitions, ATTRIBUTE_IO_FILE,
                                 "The path that this call was made on", OTF2_TYPE_IO_FILE));
    process_map(process, OTF2_MAPPING_ATTRIBUTE, IO_HANDLE_ATTRIBUTE,
                define_attribute(&run->definitions, ATTRIBUTE_IO_HANDLE,
                                 "The open file that this call was made on", OTF2_TYPE_IO_HANDLE));
}

static void add_handle(struct io_unifier *unifier, struct merged_run *run, struct process *process,
                       const struct handle_entry *entry)
{
    uint32_t parent = process_mapped(process, OTF2_MAPPING_IO_HANDLE, entry->definition.parent);

    process_map(process, OTF2_MAPPING_IO_HANDLE, entry->definition.handle,
                (uint32_t)unifier->handles.count);
    *ARRAY_ADD(unifier->handles) = (struct global_handle){
        .definition = entry->definition,
        .process = process->ref,
        .file = define_file(unifier, run, entry->path),
        .parent = parent,
    };
}

static void unify_process(void *state, struct merged_run *run, struct process *process,
                          const struct records *digest)
{
    struct handle_table table = {0};

    /* A handle's number is used as an index, so it must be small. Each handle takes at least one
     * word to define, so a number beyond the digest's size is damage. */
    handle_table_read(&table, digest, digest->words.count);
    add_copies(&table, digest);
    mark_unseen_openings(&table, digest);
    if (add_named_files(state, run, process, digest) > 0 || table.handles.count > 0)
        map_attributes(run, process);
    /* MPI-IO's handles are added first, because they are the parents of the others. */
    for (int is_mpi_io = 1; is_mpi_io >= 0; is_mpi_io--) {
        EACH (entry, table.handles)
            if ((entry->definition.layer == IO_MPI) == is_mpi_io)
                add_handle(state, run, process, entry);
    }
    handle_table_free(&table);
}

static void unify_end(void *state, struct merged_run *run)
{
    struct io_unifier *unifier = state;

    EACH (handle, unifier->handles) {
        handle->comm = process_mapped(&run->processes.items[handle->process], OTF2_MAPPING_COMM,
                                      handle->definition.comm);
    }
    for (int layer = 0; layer < IO_LAYERS && unifier->handles.count > 0; layer++) {
        unifier->identifications[layer] =
            define_string(&run->definitions, paradigms[layer].identification);
        unifier->names[layer] = define_string(&run->definitions, paradigms[layer].name);
    }
}

static void write_paradigms(void *state, OTF2_GlobalDefWriter *writer)
{
    const struct io_unifier *unifier = state;

    for (int layer = 0; layer < IO_LAYERS && unifier->handles.count > 0; layer++)
        OTF2_GlobalDefWriter_WriteIoParadigm(writer, layer, unifier->identifications[layer],
                                             unifier->names[layer], paradigms[layer].class,
                                             paradigms[layer].flags, 0, NULL, NULL, NULL);
}

static void write_files_and_handles(void *state, OTF2_GlobalDefWriter *writer)
{
    const struct io_unifier *unifier = state;
    const OTF2_SystemTreeNodeRef whole_machine = 0;

    for (uint32_t file = 0; file < unifier->files.count; file++)
        OTF2_GlobalDefWriter_WriteIoRegularFile(writer, file, unifier->files.items[file],
                                                whole_machine);
    for (uint32_t ref = 0; ref < unifier->handles.count; ref++) {
        const struct global_handle *handle = &unifier->handles.items[ref];
        const struct io_definition *definition = &handle->definition;

        OTF2_GlobalDefWriter_WriteIoHandle(
            writer, ref, unifier->files.items[handle->file], handle->file, definition->layer,
            definition->is_inherited ? OTF2_IO_HANDLE_FLAG_PRE_CREATED : OTF2_IO_HANDLE_FLAG_NONE,
            handle->comm, handle->parent);
        if (definition->is_inherited)
            OTF2_GlobalDefWriter_WriteIoPreCreatedHandleState(
                writer, ref, io_access_mode(definition), io_status_flags(definition));
    }
}

static void release(void *state)
{
    struct io_unifier *unifier = state;

    map_free(&unifier->file_numbers);
    free(unifier->files.items);
    free(unifier->handles.items);
    free(unifier);
}

const struct family io_family = {
    .convert_begin = io_convert_begin,
    .convert_record = io_convert_record,
    .convert_thread_end = io_convert_thread_end,
    .convert_slice = io_convert_slice,
    .convert_gap = io_convert_gap,
    .convert_end = io_convert_end,
    .unify_begin = unify_begin,
    .unify_process = unify_process,
    .unify_end = unify_end,
    .write_first = write_paradigms,
    .write_last = write_files_and_handles,
    .release = release,
};
