#include "tools/tprof/diagnosis/waits/roles.h"

#include <fnmatch.h>

#define NEVER WAIT_KINDS
#define POLL (ROLE_TEST | ROLE_POLL)
#define OFTEN ROLE_OFTEN_WAITS
#define ON_FILE                                                                                    \
    {                                                                                              \
        ROLE_FILE, SYNC_FILE, WAIT_AT_FILE                                                         \
    }

/* The first pattern that fits holds. */
static const struct {
    const char *pattern;
    struct call_role role;
} ROLES[] = {
    {"MPI_Initialized*", {0, SYNC_NONE, NEVER}},
    {"MPI_Finalized*", {0, SYNC_NONE, NEVER}},
    {"MPI_Init*", {ROLE_INIT, SYNC_NONE, NEVER}},
    {"MPI_Finalize*", {ROLE_FINALIZE, SYNC_NONE, NEVER}},
    {"MPI_Wtime*", {ROLE_CLOCK, SYNC_NONE, NEVER}},

    {"MPI_Test_cancelled*", {0, SYNC_NONE, NEVER}},
    {"MPI_Test*", {POLL, SYNC_NONE, NEVER}},
    {"MPI_Request_get_status*", {POLL, SYNC_NONE, NEVER}},
    {"MPI_Request_*", {ROLE_TEST, SYNC_NONE, NEVER}},
    {"MPI_Iprobe*", {POLL | ROLE_PROBE, SYNC_NONE, LATE_SENDER}},
    {"MPI_Improbe*", {POLL | ROLE_PROBE, SYNC_NONE, LATE_SENDER}},
    {"MPI_Probe*", {OFTEN, SYNC_PROBE, LATE_SENDER}},
    {"MPI_Mprobe*", {OFTEN, SYNC_PROBE, LATE_SENDER}},
    {"MPI_Ssend_init*", {ROLE_SYNCHRONOUS, SYNC_NONE, NEVER}},
    {"MPI_*_init*", {0, SYNC_NONE, NEVER}},
    {"MPI_Ssend*", {ROLE_SYNCHRONOUS | OFTEN, SYNC_NONE, LATE_RECEIVER}},
    {"MPI_Issend*", {ROLE_SYNCHRONOUS, SYNC_NONE, NEVER}},
    {"MPI_Send*", {0, SYNC_NONE, LATE_RECEIVER}},
    {"MPI_Rsend*", {0, SYNC_NONE, LATE_RECEIVER}},
    {"MPI_Wait*", {0, SYNC_NONE, LATE_RECEIVER}},

    {"MPI_Barrier*", {OFTEN, SYNC_NONE, WAIT_AT_BARRIER}},
    {"MPI_Allreduce*", {OFTEN, SYNC_NONE, WAIT_AT_NXN}},
    {"MPI_Allgather*", {OFTEN, SYNC_NONE, WAIT_AT_NXN}},
    {"MPI_Alltoall*", {OFTEN, SYNC_NONE, WAIT_AT_NXN}},
    {"MPI_Reduce_scatter*", {OFTEN, SYNC_NONE, WAIT_AT_NXN}},
    {"MPI_Reduce_local*", {0, SYNC_NONE, NEVER}},
    {"MPI_Reduce*", {0, SYNC_NONE, EARLY_REDUCE}},
    {"MPI_Gather*", {0, SYNC_NONE, EARLY_REDUCE}},
    {"MPI_Bcast*", {0, SYNC_NONE, LATE_BROADCAST}},
    {"MPI_Scatter*", {0, SYNC_NONE, LATE_BROADCAST}},
    {"MPI_Scan*", {0, SYNC_NONE, EARLY_SCAN}},
    {"MPI_Exscan*", {0, SYNC_NONE, EARLY_SCAN}},
    {"MPI_Neighbor_*", {ROLE_NEIGHBOURS | OFTEN, SYNC_NONE, WAIT_AT_NXN}},
    {"MPI_Ineighbor_*", {ROLE_NEIGHBOURS, SYNC_NONE, NEVER}},
    {"MPI_Comm_dup*", {OFTEN, SYNC_NONE, WAIT_AT_CREATE}},
    {"MPI_Comm_split*", {OFTEN, SYNC_NONE, WAIT_AT_CREATE}},
    {"MPI_Comm_create", {OFTEN, SYNC_NONE, WAIT_AT_CREATE}},
    {"MPI_Intercomm_create*", {OFTEN, SYNC_BRIDGE, WAIT_AT_CREATE}},
    {"MPI_Cart_create", {OFTEN, SYNC_NONE, WAIT_AT_CREATE}},

    {"MPI_Win_*_keyval", {0, SYNC_NONE, NEVER}},
    {"MPI_Win_create_errhandler", {0, SYNC_NONE, NEVER}},
    {"MPI_Win_create*", {OFTEN, SYNC_WINDOW, WAIT_AT_CREATE}},
    {"MPI_Win_allocate*", {OFTEN, SYNC_WINDOW, WAIT_AT_CREATE}},
    {"MPI_Win_free", {OFTEN, SYNC_WINDOW, WAIT_AT_FREE}},
    {"MPI_Win_fence", {OFTEN, SYNC_WINDOW, WAIT_AT_FENCE}},
    {"MPI_Win_post", {0, SYNC_POST, NEVER}},
    {"MPI_Win_start", {OFTEN, SYNC_START, LATE_POST}},
    {"MPI_Win_complete", {0, SYNC_COMPLETE, LATE_POST}},
    {"MPI_Win_wait", {OFTEN, SYNC_WAIT, EARLY_WAIT}},
    {"MPI_Win_test", {POLL, SYNC_WAIT, EARLY_WAIT}},
    {"MPI_Win_lock*", {0, SYNC_NONE, LOCK_CONTENTION}},
    {"MPI_Win_flush*", {0, SYNC_FLUSH, WAIT_FOR_PROGRESS}},
    {"MPI_Win_unlock*", {0, SYNC_NONE, WAIT_FOR_PROGRESS}},

    {"MPI_File_i*", {ROLE_FILE, SYNC_NONE, NEVER}},
    {"MPI_File_*_begin*", {ROLE_FILE, SYNC_NONE, WAIT_AT_FILE}},
    {"MPI_File_*_end", {ROLE_FILE, SYNC_NONE, WAIT_AT_FILE}},
    {"MPI_File_set_errhandler", {ROLE_FILE, SYNC_NONE, NEVER}},
    {"MPI_File_*_all*", ON_FILE},
    {"MPI_File_*_ordered*", ON_FILE},
    {"MPI_File_open", ON_FILE},
    {"MPI_File_close", ON_FILE},
    {"MPI_File_sync", ON_FILE},
    {"MPI_File_set_*", ON_FILE},
    {"MPI_File_preallocate", ON_FILE},
    {"MPI_File_seek_shared", ON_FILE},
    {"MPI_File_*", {ROLE_FILE, SYNC_NONE, NEVER}},
};

struct call_role role_of(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(ROLES); i++)
        if (fnmatch(ROLES[i].pattern, name, FNM_CASEFOLD) == 0)
            return ROLES[i].role;
    return (struct call_role){0, SYNC_NONE, NEVER};
}

struct call_role *mpi_roles(const struct trace *trace)
{
    struct call_role *roles = xcalloc(trace->functions.count, sizeof *roles);

    for (size_t i = 0; i < trace->functions.count; i++) {
        if (trace->functions.items[i].paradigm != OTF2_PARADIGM_MPI)
            continue;
        roles[i] = role_of(trace->functions.items[i].name);
        roles[i].flags |= ROLE_MPI;
    }
    return roles;
}

struct usual_wait usual_wait_of(struct call_role role, bool receives, bool ends_collectives)
{
    bool is_test = role.flags & ROLE_TEST;

    if (is_test && !(role.flags & ROLE_POLL))
        return (struct usual_wait){0};
    if (receives || ends_collectives)
        return (struct usual_wait){receives ? LATE_SENDER : WAIT_AT_NXN, true,
                                   receives && !is_test};
    if (role.kind == NEVER)
        return (struct usual_wait){0};
    return (struct usual_wait){role.kind, true, (role.flags & ROLE_OFTEN_WAITS) != 0};
}
