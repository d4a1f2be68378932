#include "mpi/world.h"

#include "common/base/text.h"
#include "mpi/comm.h"

#include <string.h>

struct world world;
static bool has_rank;

static void stop_tracking(void)
{
    world.is_tracked = false;
}

static void leave_to_parent(void)
{
    stop_tracking();
    world.is_forked = true;
}

static const struct tprof_observer observer = {.forked = leave_to_parent};

/* MPICH, up to 5.0 at least, and Intel MPI fill in the status of an MPI_Isendrecv only if that
 * sends nothing. The ABI does not tell, since they have the standard one too. */
static bool fills_exchange_status(const char *version)
{
    return starts_with(version, "Open MPI");
}

/* The name and the version come first. The rest tells who built the library, and how. */
static void store_library_version(void)
{
    static char text[MPI_MAX_LIBRARY_VERSION_STRING];
    int length;

    if (real.Get_library_version(text, &length) != MPI_SUCCESS)
        return;
    for (char *tab = text; (tab = strchr(tab, '\t')) != NULL;)
        *tab = ' ';
    world.has_exchange_status = fills_exchange_status(text);
    tprof_property(PROPERTY_MPI_LIBRARY, "%.*s", (int)strcspn(text, ",\n"), text);
}

static void start_tracking(MPI_Group group, bool has_threads)
{
    int rank = 0, size = 0;

    if (!has_rank) {
        real.Group_rank(group, &rank);
        real.Group_size(group, &size);
        tprof_rank_set(rank, size);
        store_library_version();
        tprof_observe(&observer);
        has_rank = true;
    }
    tables_are_shared |= has_threads;
    world.group = group;
    world.is_tracked = tprof_collects(TPROF_COLLECT_MPI);
}

void world_begin(void)
{
    MPI_Comm parent = MPI_COMM_NULL;
    MPI_Group group = MPI_GROUP_NULL;
    int level = MPI_THREAD_MULTIPLE;

    real.Comm_get_parent(&parent);
    if (parent != MPI_COMM_NULL)
        tprof_note("MPI_Comm_spawn started this process: its messages to and from its parents are "
                   "not recorded");
    real.Query_thread(&level);
    real.Comm_group(MPI_COMM_WORLD, &group);
    start_tracking(group, level == MPI_THREAD_MULTIPLE);
    if (world.is_tracked)
        comms_begin();
}

/* This is called after MPI_Finalize, which first runs the callbacks of MPI_COMM_SELF. Those may
 * still use all of MPI. */
void world_end(void)
{
    stop_tracking();
}

static int sessions;
static bool has_session_group;
static MPI_Group session_group;

void session_begin(MPI_Session session)
{
    tables_are_shared = true;
    if (__atomic_fetch_add(&sessions, 1, __ATOMIC_ACQ_REL) == 0 && !world.is_tracked &&
        real.Group_from_session_pset(session, "mpi://WORLD", &session_group) == MPI_SUCCESS) {
        has_session_group = true;
        start_tracking(session_group, true);
    }
}

void session_end(void)
{
    if (__atomic_sub_fetch(&sessions, 1, __ATOMIC_ACQ_REL) > 0 || !has_session_group)
        return;
    if (world.group == session_group)
        stop_tracking();
    real.Group_free(&session_group);
    has_session_group = false;
}

/* Level 0 pauses and level 1 resumes; others mean nothing here. Both calls are themselves
 * recorded. */
TPROF_EXPORT int MPI_Pcontrol(const int level, ...)
{
    struct mpi_call call;

    if (level == 1)
        tprof_set_paused(false);
    call_begin(&call, FUNCTION_Pcontrol);
    int result = real.Pcontrol(level);
    call_end(&call);
    if (level == 0)
        tprof_set_paused(true);
    return result;
}
