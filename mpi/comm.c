#include "mpi/comm.h"

#include "mpi/collective.h"
#include "mpi/memory.h"

#include <string.h>

enum {
    MAX_DIMENSIONS = 255 /* as in OTF2 */
};

/* How often one kind of communicator has been made that no common parent numbers. */
struct creation_count {
    struct table_entry entry;
    uint32_t count;
};

static struct handle_table comms, creation_counts;

uint64_t text_hash(const char *text)
{
    uint64_t hash = 0;

    for (; *text != '\0'; text++)
        hash = spool_mix(hash, (unsigned char)*text);
    return hash;
}

static const struct group *ask_group(int (*ask)(MPI_Comm, MPI_Group *), MPI_Comm handle)
{
    MPI_Group members = MPI_GROUP_NULL;

    if (ask(handle, &members) != MPI_SUCCESS)
        return NULL;
    const struct group *group = group_of(members);
    real.Group_free(&members);
    return group;
}

/* Fills in the rank and the groups of `comm`. Returns false if nothing is recorded on `handle`. */
static bool find_members(MPI_Comm handle, struct comm *comm)
{
    int is_inter = 0, rank = 0;

    if (!world.is_tracked || handle == MPI_COMM_NULL)
        return false;
    real.Comm_test_inter(handle, &is_inter);
    real.Comm_rank(handle, &rank);
    *comm = (struct comm){.rank = rank, .group = ask_group(real.Comm_group, handle)};
    comm->peers = is_inter ? ask_group(real.Comm_remote_group, handle) : comm->group;
    if (comm->group == NULL || comm->peers == NULL)
        return false;
    if (comm->group->inside != comm->group || comm->peers->inside != comm->peers)
        tprof_note("messages to and from processes beyond MPI_COMM_WORLD are not recorded");
    return comm->group->inside != NULL && comm->peers->inside != NULL;
}

/* The hash is the same on both sides of an inter-communicator. */
static uint64_t members_hash(const struct comm *comm)
{
    return comm->group->entry.key + comm->peers->entry.key;
}

static void define(struct comm *comm, const struct comm *members, uint64_t origin,
                   const struct comm *parent, const char *name)
{
    static bool is_first = true;

    if (__atomic_exchange_n(&is_first, false, __ATOMIC_RELAXED))
        tprof_define(SPOOL_MPI_COUNTS_UNRECORDED, NULL, 0, NULL, 0);
    *comm = (struct comm){.identity = spool_mix(origin, members_hash(members)),
                          .id = tprof_new_id(TPROF_ID_COMM),
                          .rank = members->rank,
                          .group = members->group,
                          .peers = members->peers};

    struct spool_comm head = {comm->identity, comm->id, comm->group->inside->id,
                              comm->peers != comm->group ? comm->peers->inside->id : SPOOL_MPI_NONE,
                              parent != NULL ? parent->id : SPOOL_MPI_NONE};
    tprof_define(SPOOL_MPI_COMM, &head, sizeof head, name, strlen(name) + 1);
}

static struct comm *add(MPI_Comm handle, const struct comm *members, uint64_t origin,
                        const struct comm *parent, const char *name)
{
    struct comm *comm = memory_resize(NULL, sizeof *comm);

    if (comm == NULL)
        return NULL;
    define(comm, members, origin, parent, name);
    table_add_locking(&comms, &comm->entry, KEY(handle));
    return comm;
}

void comms_begin(void)
{
    struct comm members = {.group = group_of(world.group)};

    members.peers = members.group;
    real.Comm_rank(MPI_COMM_WORLD, (int *)&members.rank);
    if (members.group != NULL)
        world.comm = add(MPI_COMM_WORLD, &members, 0, NULL, "MPI_COMM_WORLD");
}

/* MPI_COMM_SELF is defined on first use, so that most runs do without a communicator for each
 * rank. */
static struct comm *add_self(void)
{
    struct comm members;

    return find_members(MPI_COMM_SELF, &members)
               ? add(MPI_COMM_SELF, &members, 1, NULL, "MPI_COMM_SELF")
               : NULL;
}

struct comm *comm_look_up(MPI_Comm handle)
{
    struct comm *comm = table_find_locking(&comms, KEY(handle));

    return comm == NULL && handle == MPI_COMM_SELF && world.comm != NULL ? add_self() : comm;
}

uint64_t comm_next_child(struct comm *comm)
{
    return spool_mix(comm->identity, __atomic_fetch_add(&comm->children, 1, __ATOMIC_RELAXED));
}

/* Returns how often it was called with this `kind` before. */
static uint32_t count_creation(uint64_t kind)
{
    tables_lock();
    struct creation_count *counter = table_find(&creation_counts, kind);
    if (counter == NULL && (counter = memory_zeroed(sizeof *counter)) != NULL)
        table_add(&creation_counts, &counter->entry, kind);
    uint32_t count = counter != NULL ? counter->count++ : 0;
    tables_unlock();
    return count;
}

/* An origin tells apart communicators with the same members. Where no common parent numbers them,
 * it is made from how often these members have made a communicator with this tag. */
static uint64_t origin_without_parent(const struct comm *members, uint64_t tag)
{
    uint64_t kind = spool_mix(members_hash(members), tag);

    return spool_mix(kind, count_creation(kind));
}

uint32_t comm_for_partitions(MPI_Comm handle, bool is_send, int peer, int tag)
{
    static const char name[] = "partitioned messages";
    const struct comm *parent = comm_find(handle);
    uint64_t base = spool_mix(parent->identity, text_hash(name));
    uint64_t channel = spool_mix(base + is_send, (uint64_t)peer << 32 | (uint32_t)tag);
    struct comm made;

    define(&made, parent, spool_mix(base, count_creation(channel)), parent, name);
    return made.id;
}

static void define_grid(MPI_Comm handle, const struct comm *comm)
{
    int topology = MPI_UNDEFINED, count = 0;
    int sizes[MAX_DIMENSIONS], periods[MAX_DIMENSIONS], place[MAX_DIMENSIONS];
    struct spool_dimension dimensions[MAX_DIMENSIONS];

    if (comm == NULL || comm->group->inside != comm->group ||
        real.Topo_test(handle, &topology) != MPI_SUCCESS || topology != MPI_CART)
        return;
    real.Cartdim_get(handle, &count);
    if (count < 1 || count > MAX_DIMENSIONS)
        return;
    real.Cart_get(handle, count, sizes, periods, place);
    for (int i = 0; i < count; i++)
        dimensions[i] = (struct spool_dimension){sizes[i], periods[i] != 0};
    tprof_define(SPOOL_MPI_GRID, &comm->id, sizeof comm->id, dimensions,
                 count * sizeof dimensions[0]);
}

struct collective comm_creation_begin(struct mpi_call *call, MPI_Comm parent)
{
    struct collective collective = collective_on(parent, SPOOL_CREATE, NO_ROOT);

    collective_begin(call, &collective);
    return collective;
}

void comm_derived(const struct mpi_call *call, MPI_Comm parent, MPI_Comm made)
{
    struct comm *from = comm_find(parent), members;
    uint64_t origin = from != NULL ? comm_next_child(from) : 0;

    if (!find_members(made, &members))
        return;
    /* The parent is not tracked if its remote group lies beyond the world. */
    if (from == NULL)
        origin = origin_without_parent(&members, 0);
    define_grid(made, add(made, &members, origin, from, function_names[call->function]));
}

static struct comm *add_duplicate(const struct mpi_call *call, MPI_Comm parent, MPI_Comm made)
{
    struct comm *from = comm_find(parent);

    return from != NULL
               ? add(made, from, comm_next_child(from), from, function_names[call->function])
               : NULL;
}

void comm_duplicated(const struct mpi_call *call, MPI_Comm parent, MPI_Comm made)
{
    define_grid(made, add_duplicate(call, parent, made));
}

/* `made` must not be used before the request completes, so the topology is read from the parent. */
void comm_duplicate_posted(struct mpi_call *call, MPI_Comm parent, MPI_Comm made,
                           MPI_Request *request)
{
    struct collective collective = collective_on(parent, SPOOL_CREATE, NO_ROOT);

    define_grid(parent, add_duplicate(call, parent, made));
    if (collective.comm != NULL)
        collective_posted(call, &collective, NO_VOLUME, request);
}

void comm_made_by_members(struct mpi_call *call, MPI_Comm parent, uint64_t tag, MPI_Comm made)
{
    struct comm *from = comm_find(parent), members;

    if (!find_members(made, &members))
        return;
    tag = spool_mix(tag, from != NULL ? from->identity : 0);
    add(made, &members, origin_without_parent(&members, tag), from, function_names[call->function]);
    comm_creation_begin(call, made);
}

void comm_connected(const struct mpi_call *call, MPI_Comm made)
{
    struct comm members;
    /* MPI_Comm_accept and MPI_Comm_connect make the two sides of one communicator, so the tag must
     * not tell them apart. */
    bool is_port = call->function != FUNCTION_Intercomm_create;

    if (find_members(made, &members))
        add(made, &members, origin_without_parent(&members, is_port), NULL,
            function_names[call->function]);
}

struct collective comm_destruction_begin(struct mpi_call *call, const MPI_Comm *handle)
{
    if (handle == NULL || *handle == MPI_COMM_WORLD || *handle == MPI_COMM_SELF)
        return (struct collective){0};
    struct collective collective = collective_on(*handle, SPOOL_DESTROY, NO_ROOT);

    collective_begin(call, &collective);
    return collective;
}

void comm_destruction_end(struct mpi_call *call, const struct collective *destruction, int result)
{
    collective_returned(call, destruction, result);
    if (destruction->comm == NULL || result != MPI_SUCCESS)
        return;
    tables_lock();
    table_remove(&comms, &destruction->comm->entry);
    tables_unlock();
    memory_free(destruction->comm);
}

void comm_named(MPI_Comm handle, const char *name)
{
    const struct comm *comm = comm_find(handle);

    if (comm != NULL)
        tprof_define(SPOOL_MPI_COMM_NAME, &comm->id, sizeof comm->id, name, strlen(name) + 1);
}
