/* Mends EZTrace's definitions and records, and knows what its records of MPI leave out. */
#include "tools/tprof/reader/eztrace.h"

#include "common/base/text.h"
#include "tools/tprof/reader/gaps.h"
#include "tools/tprof/reader/stream.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

#define LAST_REGION "EZTrace finalize"
#define OMITS_BYTES (OMITS_SENT | OMITS_RECEIVED)

/* The first pattern that fits counts. No request has a record of its end, and a collective's bytes
 * are those of its arguments, whether the rank sends them or not. */
static const struct mpi_function {
    const char *pattern;
    OTF2_RegionRole role;
    unsigned omissions;
} MPI_FUNCTIONS[] = {
    {"MPI_*_init", OTF2_REGION_ROLE_POINT2POINT, 0},
    {"MPI_Sendrecv*", OTF2_REGION_ROLE_POINT2POINT, OMITS_BYTES | OMITS_MESSAGES | OMITS_COMM},
    {"MPI_@(Irecv|Start*)", OTF2_REGION_ROLE_POINT2POINT, OMITS_RECEIVED | OMITS_COMM},
    {"MPI_I?([brs])send", OTF2_REGION_ROLE_POINT2POINT, OMITS_COMM},
    {"MPI_@(Send|[BRS]send|Recv|Wait*|Test*|Probe|Iprobe)", OTF2_REGION_ROLE_POINT2POINT, 0},
    {"MPI_@(Put|Get|Accumulate)", OTF2_REGION_ROLE_RMA, OMITS_BYTES | OMITS_MESSAGES | OMITS_COMM},
    {"MPI_Barrier", OTF2_REGION_ROLE_BARRIER, 0},
    {"MPI_@(Bcast|Scatter*)", OTF2_REGION_ROLE_COLL_ONE2ALL, OMITS_BYTES},
    {"MPI_@(Reduce|Gather*)", OTF2_REGION_ROLE_COLL_ALL2ONE, OMITS_BYTES},
    {"MPI_@(All[grt]*|Reduce_scatter*)", OTF2_REGION_ROLE_COLL_ALL2ALL, OMITS_BYTES},
    {"MPI_@(Scan|Exscan)", OTF2_REGION_ROLE_COLL_OTHER, OMITS_BYTES},
    {"MPI_I@(all|barrier|bcast|exscan|gather|reduce|sca)*", OTF2_REGION_ROLE_FUNCTION,
     OMITS_BYTES | OMITS_COMM},
    {"MPI_Comm_dup*", OTF2_REGION_ROLE_FUNCTION, OMITS_NEW_COMM},
    {"*", OTF2_REGION_ROLE_FUNCTION, 0}};

static const struct mpi_function *mpi_function(const char *name)
{
    const struct mpi_function *function = MPI_FUNCTIONS;

    while (fnmatch(function->pattern, name, FNM_EXTMATCH) != 0)
        function++;
    return function;
}

unsigned omissions_of_function(const struct trace *trace, uint32_t function)
{
    return trace->reader->is_eztrace
               ? mpi_function(trace->functions.items[function].name)->omissions
               : 0;
}

/* Fortran's "mpi_send_" becomes "MPI_Send". */
static const char *c_name(struct trace *trace, const char *name)
{
    if (fnmatch("mpi_?*_", name, 0) != 0)
        return name;

    const char *rest = name + strlen("mpi_x");

    return keep_and_free(trace, xasprintf("MPI_%c%.*s", toupper((unsigned char)rest[-1]),
                                          (int)strlen(rest) - 1, rest));
}

/* Each region is a user's function, with the program's name for its file. */
static void mend_region(struct trace *trace, struct region *region)
{
    region->file = "";
    region->name = c_name(trace, region->name);
    if (starts_with(region->name, "MPI_")) {
        region->paradigm = OTF2_PARADIGM_MPI;
        region->role = mpi_function(region->name)->role;
    } else if (starts_with(region->name, "pthread_") || starts_with(region->name, "sem_")) {
        region->paradigm = OTF2_PARADIGM_PTHREAD;
        region->role = strcmp(region->name, "pthread_join") == 0 ? OTF2_REGION_ROLE_THREAD_WAIT
                                                                 : OTF2_REGION_ROLE_WRAPPER;
    }
}

void eztrace_mend_definitions(struct trace *trace)
{
    bool has_mpi_calls = false;

    EACH (region, trace->regions)
        trace->reader->is_eztrace |= strcmp(region->name, LAST_REGION) == 0;
    trace->reader->is_eztrace &= !trace->reader->is_own;
    if (!trace->reader->is_eztrace)
        return;
    EACH (region, trace->regions) {
        mend_region(trace, region);
        has_mpi_calls |= region->paradigm == OTF2_PARADIGM_MPI;
    }
    trace->creator = "EZTrace";
    trace->begins_after_init = true;
    /* Every run has a world of MPI, and one host with the program's name. */
    trace->has_mpi &= has_mpi_calls;
    trace->hosts.count = 0;
    EACH (process, trace->processes)
        process->host = NONE;
}

static bool is_last_region(const struct trace *trace, uint32_t region)
{
    return region != NONE && strcmp(trace->regions.items[region].name, LAST_REGION) == 0;
}

/* The last region may begin inside the thread's outermost one, and end after it. */
static OTF2_CallbackCode on_leave(OTF2_LocationRef location, OTF2_TimeStamp time, uint64_t position,
                                  void *data, OTF2_AttributeList *attributes, OTF2_RegionRef id)
{
    struct stream *stream = data;
    uint32_t region = index_of(stream->trace, ID_REGION, id);
    const struct frame *top = cursor_top(&stream->all.at);

    if (!stream_advance(stream, time, attributes))
        return OTF2_CALLBACK_INTERRUPT;
    if (top != NULL && top->region != region && is_last_region(stream->trace, top->region))
        stream_pop(stream);
    if (top != NULL || !is_last_region(stream->trace, region))
        stream_leave(stream, region);
    return OTF2_CALLBACK_SUCCESS;
}

/* Threads and teams refer to nothing that is defined, or do not nest with their regions. */
void eztrace_mend_callbacks(OTF2_EvtReaderCallbacks *callbacks)
{
    OTF2_EvtReaderCallbacks_SetLeaveCallback(callbacks, on_leave);
    OTF2_EvtReaderCallbacks_SetThreadBeginCallback(callbacks, NULL);
    OTF2_EvtReaderCallbacks_SetThreadEndCallback(callbacks, NULL);
    OTF2_EvtReaderCallbacks_SetThreadForkCallback(callbacks, NULL);
    OTF2_EvtReaderCallbacks_SetThreadJoinCallback(callbacks, NULL);
    OTF2_EvtReaderCallbacks_SetThreadTeamBeginCallback(callbacks, NULL);
    OTF2_EvtReaderCallbacks_SetThreadTeamEndCallback(callbacks, NULL);
    OTF2_EvtReaderCallbacks_SetThreadTaskCreateCallback(callbacks, NULL);
    OTF2_EvtReaderCallbacks_SetThreadTaskSwitchCallback(callbacks, NULL);
    OTF2_EvtReaderCallbacks_SetThreadTaskCompleteCallback(callbacks, NULL);
    OTF2_EvtReaderCallbacks_SetIoCreateHandleCallback(callbacks, NULL);
    OTF2_EvtReaderCallbacks_SetIoDestroyHandleCallback(callbacks, NULL);
    OTF2_EvtReaderCallbacks_SetIoDuplicateHandleCallback(callbacks, NULL);
    OTF2_EvtReaderCallbacks_SetIoSeekCallback(callbacks, NULL);
    OTF2_EvtReaderCallbacks_SetIoOperationBeginCallback(callbacks, NULL);
    OTF2_EvtReaderCallbacks_SetIoOperationCompleteCallback(callbacks, NULL);
}

/* The end of a non-blocking collective may be written in a wait for some later request. */
static bool is_in_blocking_collective(const struct cursor *at)
{
    OTF2_RegionRole role = at->depth > 0 ? at->trace->regions.items[cursor_top(at)->region].role
                                         : OTF2_REGION_ROLE_UNKNOWN;

    return role == OTF2_REGION_ROLE_BARRIER ||
           (role >= OTF2_REGION_ROLE_COLL_ONE2ALL && role <= OTF2_REGION_ROLE_COLL_OTHER);
}

bool eztrace_is_true(const struct cursor *at, const struct event *event)
{
    switch (event->kind) {
    case EVENT_SEND:
    case EVENT_ISEND:
    case EVENT_RECV:
        return event->mpi.peer != NONE; /* MPI_PROC_NULL has records too */
    case EVENT_COLLECTIVE_BEGIN:
    case EVENT_COLLECTIVE_END:
        return is_in_blocking_collective(at);
    default:
        return true;
    }
}
