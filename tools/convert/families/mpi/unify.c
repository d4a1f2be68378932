/* The second step of the MPI family: unifies the ranks' groups, communicators and windows, and
 * aligns the clocks of their hosts. */
#include "common/base/sort.h"
#include "common/format/names.h"
#include "tools/convert/families/mpi/clock_align.h"
#include "tools/convert/families/mpi/events.h"
#include "tools/convert/families/mpi/final_merge.h"
#include "tools/convert/families/mpi/grid.h"
#include "tools/convert/families/mpi/groups.h"
#include "tools/convert/families/mpi/unrecorded.h"

#include <inttypes.h>
#include <stdlib.h>

#define UNDEFINED OTF2_UNDEFINED_UINT32

struct merged_group {
    OTF2_GroupRef ref;
    uint32_t size;
};

struct merged_comm {
    struct comm_definition definition;
    uint32_t size;
    bool has_own_name, has_site;
    struct grid grid;
    OTF2_CommRef ref;
};

struct merged_window {
    uint32_t comm; /* index into the unifier's comms */
    OTF2_StringRef name;
};

/* The id `local` of a process stands for the communicator at index `comm`. */
struct comm_use {
    OTF2_LocationGroupRef process;
    uint32_t local, comm;
};

/* Each _index table turns an identity, which is the same in all processes, into an index into the
 * array of that name. Communicators are defined last, because any rank may still name one. */
struct mpi_unifier {
    struct intern group_index, comm_index, window_index;
    ARRAY(struct merged_group) groups;
    ARRAY(struct merged_comm) comms;
    ARRAY(struct merged_window) windows;
    ARRAY(struct comm_use) uses;
    ARRAY(struct clock_mark) marks;
    struct final_merge final;
    OTF2_StringRef unrecorded_name; /* of the parameter, or 0 if no process uses it */
};

/* For each of one process's ids, the index into the unifier's array plus 1, or 0. */
typedef ARRAY(uint32_t) local_ids;

struct digest_reader {
    struct mpi_unifier *unifier;
    struct merged_run *run;
    struct process *process;
    size_t id_limit;
    local_ids groups, comms;
};

static uint32_t index_of(const local_ids *ids, uint32_t local)
{
    return local < ids->capacity ? ids->items[local] - 1 : UNDEFINED;
}

static void set_index(local_ids *ids, uint32_t local, uint32_t index)
{
    ARRAY_RESERVE(*ids, (size_t)local + 1);
    ids->items[local] = index + 1;
}

static void read_group(struct digest_reader *reader, const struct record *record)
{
    struct mpi_unifier *unifier = reader->unifier;
    const struct spool_group *group = group_checked(record, reader->run->world_size);
    bool is_new;

    if (group == NULL || group->id >= reader->id_limit)
        return;
    uint32_t index = intern(&unifier->group_index, &group->identity, sizeof(uint64_t), &is_new);
    if (is_new) {
        uint64_t *members = group_members(record);
        OTF2_GroupRef ref =
            define_group(&reader->run->definitions, OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_MPI,
                         OTF2_GROUP_FLAG_GLOBAL_MEMBERS, members, group->size);

        *ARRAY_ADD(unifier->groups) = (struct merged_group){ref, group->size};
        free(members);
    }
    set_index(&reader->groups, group->id, index);
    process_map(reader->process, OTF2_MAPPING_GROUP, group->id, unifier->groups.items[index].ref);
}

static void read_comm(struct digest_reader *reader, const struct record *record)
{
    struct mpi_unifier *unifier = reader->unifier;
    const struct spool_comm *comm = RECORD_AS(record, struct spool_comm);
    bool is_new;

    if (comm == NULL || comm->id >= reader->id_limit)
        return;
    uint32_t group = index_of(&reader->groups, comm->group);
    uint32_t remote = index_of(&reader->groups, comm->remote_group);
    if (group == UNDEFINED)
        return;
    uint32_t index = intern(&unifier->comm_index, &comm->identity, sizeof(uint64_t), &is_new);
    if (is_new) {
        /* `parent` is an index until unify_end makes it a reference. An inter-communicator gets
         * none, because OTF2 would take it for a communicator that holds both groups. */
        struct comm_definition definition = {
            .identity = comm->identity,
            .name = define_string(&reader->run->definitions, record_text(record, sizeof *comm)),
            .group = unifier->groups.items[group].ref,
            .other_group = remote != UNDEFINED ? unifier->groups.items[remote].ref : UNDEFINED,
            .parent = remote != UNDEFINED ? UNDEFINED : index_of(&reader->comms, comm->parent)};

        *ARRAY_ADD(unifier->comms) = (struct merged_comm){
            .definition = definition, .size = unifier->groups.items[group].size};
    }
    set_index(&reader->comms, comm->id, index);
    *ARRAY_ADD(unifier->uses) = (struct comm_use){reader->process->ref, comm->id, index};
}

/* Returns the communicator whose id starts the record, or NULL. */
static struct merged_comm *comm_of(const struct digest_reader *reader, const struct record *record)
{
    const uint32_t *local = RECORD_AS(record, uint32_t);
    uint32_t index = local != NULL ? index_of(&reader->comms, *local) : UNDEFINED;

    return index != UNDEFINED ? &reader->unifier->comms.items[index] : NULL;
}

static void read_name(const struct digest_reader *reader, const struct record *record)
{
    struct merged_comm *comm = comm_of(reader, record);
    const char *name = record_text(record, sizeof(uint32_t));

    if (comm != NULL && !comm->has_own_name && *name != '\0') {
        comm->definition.name = define_string(&reader->run->definitions, name);
        comm->has_own_name = true;
    }
}

/* Until then the communicator is named after the function that made it. */
static void read_site(const struct digest_reader *reader, const struct record *record)
{
    struct definitions *definitions = &reader->run->definitions;
    struct merged_comm *comm = comm_of(reader, record);
    const uint32_t *ids = record->data;

    if (comm == NULL || comm->has_own_name || comm->has_site || record->size < 2 * sizeof *ids)
        return;

    uint32_t site = process_mapped(reader->process, OTF2_MAPPING_SOURCE_CODE_LOCATION, ids[1]);

    if (site == UNDEFINED)
        return;

    const char *function = intern_key(&definitions->strings, comm->definition.name);
    char *place = source_location_text(definitions, site);
    char *name = xasprintf("%s (%s)", function, place);

    comm->definition.name = define_string(definitions, name);
    comm->has_site = true;
    free(name);
    free(place);
}

static void read_grid(const struct digest_reader *reader, const struct record *record)
{
    struct merged_comm *comm = comm_of(reader, record);

    if (comm != NULL && comm->grid.dimensions == NULL)
        grid_read(&comm->grid, record, comm->size);
}

static void read_window(const struct digest_reader *reader, const struct record *record)
{
    struct mpi_unifier *unifier = reader->unifier;
    const struct spool_window *window = RECORD_AS(record, struct spool_window);
    uint32_t comm = window != NULL ? index_of(&reader->comms, window->comm) : UNDEFINED;
    bool is_new;

    if (comm == UNDEFINED || window->id >= reader->id_limit)
        return;
    uint32_t index = intern(&unifier->window_index, &window->identity, sizeof(uint64_t), &is_new);
    if (is_new)
        *ARRAY_ADD(unifier->windows) =
            (struct merged_window){comm, define_string(&reader->run->definitions, "MPI window")};
    process_map(reader->process, OTF2_MAPPING_RMA_WIN, window->id, index);
}

static void read_marks(const struct digest_reader *reader, const struct record *record)
{
    const struct spool_mark *marks = record->data;

    if (reader->run->clocks.count < 2)
        return;
    for (size_t i = 0; i < record->size / sizeof *marks; i++)
        *ARRAY_ADD(reader->unifier->marks) =
            (struct clock_mark){marks[i].key, marks[i].time, reader->process->clock};
}

static void read_has_unrecorded(const struct digest_reader *reader)
{
    unrecorded_map_attributes(reader->run, reader->process);
    reader->unifier->unrecorded_name =
        define_string(&reader->run->definitions, PARAMETER_UNRECORDED);
}

static void *unify_begin(struct merged_run *run)
{
    (void)run;
    return xcalloc(1, sizeof(struct mpi_unifier));
}

static void unify_process(void *state, struct merged_run *run, struct process *process,
                          const struct records *digest)
{
    struct digest_reader reader = {state, run, process, .id_limit = digest->words.count};
    struct record record;

    for (size_t cursor = 0; records_next(digest, &cursor, &record);) {
        if (record.kind == SPOOL_MPI_GROUP)
            read_group(&reader, &record);
        else if (record.kind == SPOOL_MPI_COMM)
            read_comm(&reader, &record);
        else if (record.kind == SPOOL_MPI_COMM_NAME)
            read_name(&reader, &record);
        else if (record.kind == SPOOL_MPI_COMM_SITE)
            read_site(&reader, &record);
        else if (record.kind == SPOOL_MPI_GRID)
            read_grid(&reader, &record);
        else if (record.kind == SPOOL_MPI_WINDOW)
            read_window(&reader, &record);
        else if (record.kind == SPOOL_MPI_MARKS)
            read_marks(&reader, &record);
        else if (record.kind == SPOOL_MPI_HAS_UNRECORDED)
            read_has_unrecorded(&reader);
        else if (record.kind == SPOOL_MPI_COUNTS_UNRECORDED)
            merged_run_property(run, process, PROPERTY_COUNTS_UNRECORDED, "true");
    }
    final_merge_read(&reader.unifier->final, process, digest);
    free(reader.groups.items);
    free(reader.comms.items);
}

static void unify_end(void *state, struct merged_run *run)
{
    struct mpi_unifier *unifier = state;

    EACH (comm, unifier->comms) {
        if (comm->definition.parent != UNDEFINED)
            comm->definition.parent = unifier->comms.items[comm->definition.parent].ref;
        comm->ref = define_comm(&run->definitions, &comm->definition);
    }
    EACH (use, unifier->uses) {
        process_map(&run->processes.items[use->process], OTF2_MAPPING_COMM, use->local,
                    unifier->comms.items[use->comm].ref);
    }
    if (unifier->marks.count > 0) {
        struct alignment alignment = clock_align(run->clocks.items, run->clocks.count,
                                                 unifier->marks.items, unifier->marks.count);

        merged_run_property(run, NULL, PROPERTY_CLOCK_CHECKS, "%" PRIu64, alignment.checks);
        merged_run_property(run, NULL, PROPERTY_CLOCK_VIOLATIONS, "%" PRIu64, alignment.violations);
    }
    final_merge_end(&unifier->final, run);
}

static void write_last(void *state, OTF2_GlobalDefWriter *writer)
{
    const struct mpi_unifier *unifier = state;
    struct grid_ids next_ids = {0};

    if (unifier->unrecorded_name != 0)
        unrecorded_write_parameter(writer, unifier->unrecorded_name);
    for (size_t i = 0; i < unifier->windows.count; i++) {
        struct merged_window window = unifier->windows.items[i];

        OTF2_GlobalDefWriter_WriteRmaWin(writer, i, window.name,
                                         unifier->comms.items[window.comm].ref,
                                         OTF2_RMA_WIN_FLAG_CREATE_DESTROY_EVENTS);
    }
    EACH (comm, unifier->comms)
        if (comm->grid.dimensions != NULL)
            grid_write(&comm->grid, comm->ref, comm->definition.name, &next_ids, writer);
}

static void release(void *state)
{
    struct mpi_unifier *unifier = state;

    EACH (comm, unifier->comms)
        free(comm->grid.dimensions);
    intern_free(&unifier->group_index);
    intern_free(&unifier->comm_index);
    intern_free(&unifier->window_index);
    free(unifier->groups.items);
    free(unifier->comms.items);
    free(unifier->windows.items);
    free(unifier->uses.items);
    free(unifier->marks.items);
    free(unifier);
}

const struct family mpi_family = {
    .convert_begin = mpi_convert_begin,
    .convert_record = mpi_convert_record,
    .convert_sums_end = mpi_convert_sums_end,
    .convert_gap = mpi_convert_gap,
    .convert_thread_end = mpi_convert_thread_end,
    .convert_end = mpi_convert_end,
    .unify_begin = unify_begin,
    .unify_process = unify_process,
    .unify_end = unify_end,
    .write_last = write_last,
    .release = release,
};
