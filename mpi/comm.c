#include "mpi/comm.h"

#include "mpi/collective.h"
#include "mpi/memory.h"

#include <string.h>

enum {
    MAX_DIMENSIONS = 255,  /* as in OTF2 */
    MAX_PARTITIONED = 4096 /* requests with one peer and tag, before their communicators repeat */
};

/* The first is keyed by handle, and the second by origin. */
static struct handle_table comms, partition_comms;

uint64_t text_hash(const char *text)
{
    uint64_t hash = 0;

    for (; *text != '\0'; text++)
        hash = spool_mix(hash, (unsigned char)*text);
    return hash;
}

/* The size is the communicator's, since MPICH 5.0 gives a graph the whole group of its parent. */
static const struct group *ask_group(MPI_Comm handle, bool is_remote)
{
    MPI_Group members = MPI_GROUP_NULL;
    int size = 0;

    if ((is_remote ? real.Comm_remote_size : real.Comm_size)(handle, &size) != MPI_SUCCESS ||
        (is_remote ? real.Comm_remote_group : real.Comm_group)(handle, &members) != MPI_SUCCESS)
        return NULL;
    const struct group *group = group_of_first(members, size);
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
    *comm = (struct comm){.rank = rank, .group = ask_group(handle, false)};
    comm->peers = is_inter ? ask_group(handle, true) : comm->group;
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

/* A definition that is shared says only what holds for all that share it. */
static void define(struct comm *comm, const struct comm *members, struct origin origin,
                   const struct comm *parent, const char *name)
{
    static bool is_first = true;

    if (__atomic_exchange_n(&is_first, false, __ATOMIC_RELAXED))
        tprof_define(SPOOL_MPI_COUNTS_UNRECORDED, NULL, 0, NULL, 0);
    origin.hash = spool_mix(origin.hash, members_hash(members));
    *comm = (struct comm){.identity = identity_take(origin, TPROF_ID_COMM),
                          .rank = members->rank,
                          .group = members->group,
                          .peers = members->peers,
                          .ancestors = parent != NULL ? parent->ancestors + 1 : 0,
                          .has_name = origin.is_shared};

    struct spool_comm head = {comm->identity.hash, comm->identity.id, comm->group->inside->id,
                              comm->peers != comm->group ? comm->peers->inside->id : SPOOL_MPI_NONE,
                              parent != NULL && !origin.is_shared ? parent->identity.id
                                                                  : SPOOL_MPI_NONE};

    name = origin.is_shared ? "successive communicators" : name;
    if (comm->identity.is_new)
        tprof_define(SPOOL_MPI_COMM, &head, sizeof head, name, strlen(name) + 1);
}

static struct comm *add(MPI_Comm handle, const struct comm *members, struct origin origin,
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
        world.comm = add(MPI_COMM_WORLD, &members, (struct origin){0}, NULL, "MPI_COMM_WORLD");
}

/* Adds a communicator that `call` has made. It is named after that call and its site. */
static struct comm *add_made(const struct mpi_call *call, MPI_Comm handle,
                             const struct comm *members, struct origin origin,
                             const struct comm *parent)
{
    struct comm *comm = add(handle, members, origin, parent, function_names[call->function]);

    if (comm != NULL && comm->identity.shared == NULL && call->is_outermost) {
        uint32_t ids[] = {comm->identity.id, tprof_region_from(call->region, call->site)};

        tprof_define(SPOOL_MPI_COMM_SITE, ids, sizeof ids, NULL, 0);
    }
    return comm;
}

/* MPI_COMM_SELF is defined on first use, so that most runs do without a communicator for each
 * rank. */
static struct comm *add_self(void)
{
    struct comm members;

    return find_members(MPI_COMM_SELF, &members)
               ? add(MPI_COMM_SELF, &members, (struct origin){1, false}, NULL, "MPI_COMM_SELF")
               : NULL;
}

/* Unless an unknown function may have made it, such a handle is a mistake that MPI will refuse. */
static void note_unknown_comm(void)
{
    static bool is_noted;

    if (world.is_tracked && LOAD(has_called_other_function) &&
        !__atomic_exchange_n(&is_noted, true, __ATOMIC_RELAXED))
        tprof_property(PROPERTY_UNSEEN,
                       "The messages on a communicator were not recorded, because a "
                       "function that tprof does not know has made it.");
}

struct comm *comm_look_up(MPI_Comm handle)
{
    struct comm *comm = table_find_locking(&comms, KEY(handle));

    if (comm == NULL && handle == MPI_COMM_SELF)
        return world.comm != NULL ? add_self() : NULL;
    if (comm == NULL && handle != MPI_COMM_NULL)
        note_unknown_comm();
    return comm;
}

static struct origin as_parent(const struct comm *comm)
{
    return origin_at_depth((struct origin){comm->identity.hash, comm->identity.shared != NULL},
                           comm->ancestors);
}

struct origin comm_next_child(struct comm *comm)
{
    return origin_of_child(as_parent(comm),
                           __atomic_fetch_add(&comm->children, 1, __ATOMIC_RELAXED));
}

static struct origin origin_without_parent(const struct comm *members, uint64_t tag)
{
    return origin_by_count(members_hash(members), tag);
}

uint32_t comm_for_partitions(MPI_Comm handle, bool is_send, int peer, int tag)
{
    static const char name[] = "partitioned messages";
    const struct comm *parent = comm_find(handle);
    uint64_t base = spool_mix(parent->identity.hash, text_hash(name));
    uint64_t channel = spool_mix(base + is_send, (uint64_t)peer << 32 | (uint32_t)tag);
    uint64_t origin = spool_mix(base, count_creation(channel) % MAX_PARTITIONED);

    tables_lock();
    struct comm *made = table_find(&partition_comms, origin);
    if (made == NULL && (made = memory_resize(NULL, sizeof *made)) != NULL) {
        define(made, parent, (struct origin){origin, false}, parent, name);
        table_add(&partition_comms, &made->entry, origin);
    }
    tables_unlock();
    return (made != NULL ? made : parent)->identity.id;
}

static void define_grid(MPI_Comm handle, const struct comm *comm)
{
    int topology = MPI_UNDEFINED, count = 0;
    int sizes[MAX_DIMENSIONS], periods[MAX_DIMENSIONS], place[MAX_DIMENSIONS];
    struct spool_dimension dimensions[MAX_DIMENSIONS];

    if (comm == NULL || comm->identity.shared != NULL || comm->group->inside != comm->group ||
        real.Topo_test(handle, &topology) != MPI_SUCCESS || topology != MPI_CART)
        return;
    real.Cartdim_get(handle, &count);
    if (count < 1 || count > MAX_DIMENSIONS)
        return;
    real.Cart_get(handle, count, sizes, periods, place);
    for (int i = 0; i < count; i++)
        dimensions[i] = (struct spool_dimension){sizes[i], periods[i] != 0};
    tprof_define(SPOOL_MPI_GRID, &comm->identity.id, sizeof comm->identity.id, dimensions,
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
    struct origin origin = from != NULL ? comm_next_child(from) : (struct origin){0};

    if (!find_members(made, &members))
        return;
    /* The parent is not tracked if its remote group lies beyond the world. */
    if (from == NULL)
        origin = origin_without_parent(&members, 0);
    define_grid(made, add_made(call, made, &members, origin, from));
}

static struct comm *add_duplicate(const struct mpi_call *call, MPI_Comm parent, MPI_Comm made)
{
    struct comm *from = comm_find(parent);

    return from != NULL ? add_made(call, made, from, comm_next_child(from), from) : NULL;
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
    tag = spool_mix(tag, from != NULL ? from->identity.hash : 0);
    add_made(call, made, &members, origin_without_parent(&members, tag), from);
    comm_creation_begin(call, made);
}

void comm_connected(const struct mpi_call *call, MPI_Comm made)
{
    struct comm members;
    /* MPI_Comm_accept and MPI_Comm_connect make the two sides of one communicator, so the tag must
     * not tell them apart. */
    bool is_port = call->function != FUNCTION_Intercomm_create;

    if (find_members(made, &members))
        add_made(call, made, &members, origin_without_parent(&members, is_port), NULL);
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
    if (destruction->comm->identity.shared == NULL)
        call_record(call, SPOOL_MPI_COMM_GONE, &(uint64_t){destruction->comm->identity.id},
                    sizeof(uint64_t));
    identity_release(&destruction->comm->identity);
    memory_free(destruction->comm);
}

/* The archive has a communicator's first name. */
void comm_named(MPI_Comm handle, const char *name)
{
    struct comm *comm = comm_find(handle);

    if (comm != NULL && *name != '\0' &&
        !__atomic_exchange_n(&comm->has_name, true, __ATOMIC_RELAXED))
        tprof_define(SPOOL_MPI_COMM_NAME, &comm->identity.id, sizeof comm->identity.id, name,
                     strlen(name) + 1);
}
