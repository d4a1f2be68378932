/* The second step of the threads family: defines the communicators of OpenMP teams and of POSIX
 * threads. */
#include "common/base/sort.h"
#include "common/format/threads.h"
#include "tools/convert/families/threads/events.h"

#include <stdlib.h>

struct pending_comm {
    OTF2_LocationGroupRef process;
    uint32_t id;             /* in that process */
    ARRAY(uint64_t) members; /* indexes into its paradigm's locations */
};

/* The communicators of OpenMP, or of POSIX threads. They can be defined only once all locations
 * that take part in any of them are known. */
struct paradigm_comms {
    struct intern locations;
    ARRAY(struct pending_comm) comms;
};

struct threads_unifier {
    struct paradigm_comms openmp, posix;
};

static void *unify_begin(struct merged_run *run)
{
    (void)run;
    return xcalloc(1, sizeof(struct threads_unifier));
}

static void add_member(struct paradigm_comms *paradigm, struct pending_comm *comm,
                       const struct location *location)
{
    if (location != NULL && location->kind == SPOOL_THREAD)
        *ARRAY_ADD(comm->members) =
            intern(&paradigm->locations, &location->ref, sizeof location->ref, NULL);
}

static void add_comm(struct threads_unifier *unifier, const struct process *process,
                     const struct record *record)
{
    const struct threads_comm *head = record->data;
    const uint32_t *threads = (const uint32_t *)(head + 1);
    size_t count = (record->size - sizeof *head) / sizeof *threads;
    bool is_team = head->paradigm == TPROF_PARADIGM_OPENMP;
    struct paradigm_comms *paradigm = is_team ? &unifier->openmp : &unifier->posix;
    struct pending_comm *comm = ARRAY_ADD(paradigm->comms);

    *comm = (struct pending_comm){.process = process->ref, .id = head->id};
    for (size_t i = 0; is_team && i < count; i++)
        add_member(paradigm, comm, process_location(process, threads[i]));
    for (size_t i = 0; !is_team && i < process->locations.count; i++)
        add_member(paradigm, comm, &process->locations.items[i]);
}

static void unify_process(void *state, struct merged_run *run, struct process *process,
                          const struct records *digest)
{
    struct record record;

    (void)run;
    for (size_t cursor = 0; records_next(digest, &cursor, &record);) {
        const struct threads_comm *comm = RECORD_AS(&record, struct threads_comm);

        if (record.kind == THREADS_COMM && comm != NULL &&
            comm->id < process->header.ids[TPROF_ID_COMM])
            add_comm(state, process, &record);
    }
}

static void define_locations(struct definitions *definitions, const struct intern *locations,
                             OTF2_Paradigm kind)
{
    uint32_t count = intern_count(locations);
    uint64_t *refs = xcalloc(count + 1, sizeof *refs);

    for (uint32_t i = 0; i < count; i++)
        refs[i] = *(const uint64_t *)intern_key(locations, i);
    define_group(definitions, OTF2_GROUP_TYPE_COMM_LOCATIONS, kind, OTF2_GROUP_FLAG_NONE, refs,
                 count);
    free(refs);
}

static void define_comms(struct merged_run *run, const struct paradigm_comms *paradigm,
                         OTF2_Paradigm kind, const char *name)
{
    struct definitions *definitions = &run->definitions;

    if (paradigm->comms.count > 0)
        define_locations(definitions, &paradigm->locations, kind);
    EACH (pending, paradigm->comms) {
        struct comm_definition comm = {
            .name = define_string(definitions, name),
            .group =
                define_group(definitions, OTF2_GROUP_TYPE_COMM_GROUP, kind, OTF2_GROUP_FLAG_NONE,
                             pending->members.items, pending->members.count),
            .other_group = OTF2_UNDEFINED_GROUP,
            .parent = OTF2_UNDEFINED_COMM,
        };

        process_map(&run->processes.items[pending->process], OTF2_MAPPING_COMM, pending->id,
                    define_comm(definitions, &comm));
    }
}

static void unify_end(void *state, struct merged_run *run)
{
    const struct threads_unifier *unifier = state;

    define_comms(run, &unifier->openmp, OTF2_PARADIGM_OPENMP, "OpenMP team");
    define_comms(run, &unifier->posix, OTF2_PARADIGM_PTHREAD, "POSIX threads");
}

static void free_paradigm(struct paradigm_comms *paradigm)
{
    EACH (comm, paradigm->comms)
        free(comm->members.items);
    free(paradigm->comms.items);
    intern_free(&paradigm->locations);
}

static void release(void *state)
{
    struct threads_unifier *unifier = state;

    free_paradigm(&unifier->openmp);
    free_paradigm(&unifier->posix);
    free(unifier);
}

const struct family threads_family = {
    .convert_begin = threads_convert_begin,
    .convert_record = threads_convert_record,
    .convert_thread_end = threads_convert_thread_end,
    .convert_sums_end = threads_convert_sums_end,
    .convert_slice = threads_convert_slice,
    .convert_gap = threads_convert_gap,
    .convert_end = threads_convert_end,
    .unify_begin = unify_begin,
    .unify_process = unify_process,
    .unify_end = unify_end,
    .release = release,
};
