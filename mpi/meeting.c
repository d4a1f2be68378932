#include "mpi/meeting.h"

#include "mpi/comm.h"
#include "mpi/memory.h"

/* Its key is a communicator's id. It is never freed, since a place may outlive its communicator. */
struct counter {
    struct table_entry entry;
    uint32_t meetings;
};

struct place {
    struct table_entry entry;
    struct counter *counter;
};

static struct handle_table counters, windows, files;

/* The calls that the library makes for itself are not the same in all ranks. */
static bool is_counted(const struct mpi_call *call)
{
    return call->is_outermost && world.is_tracked;
}

static struct handle_table *places_of(enum operation_kind kind)
{
    return kind == OPERATION_FILE_MEETING ? &files : &windows;
}

static struct counter *counter_of(const struct mpi_call *call, MPI_Comm handle)
{
    const struct comm *comm = is_counted(call) ? comm_find(handle) : NULL;

    if (comm == NULL)
        return NULL;
    tables_lock();
    struct counter *counter = table_find(&counters, comm->identity.id);
    if (counter == NULL && (counter = memory_zeroed(sizeof *counter)) != NULL)
        table_add(&counters, &counter->entry, comm->identity.id);
    tables_unlock();
    return counter;
}

static void meet(const struct mpi_call *call, enum operation_kind kind, struct counter *counter)
{
    if (counter == NULL)
        return;
    tables_lock();
    struct spool_meeting meeting = {(uint32_t)counter->entry.key, counter->meetings++};
    tables_unlock();

    call_record(call, SPOOL_MPI_MEETING, &meeting, sizeof meeting);
    if (call->standing != NULL) {
        call->standing->awaited[0] =
            (struct spool_awaited){kind, meeting.comm, SPOOL_MPI_NONE, meeting.sequence};
        call->standing->awaited_count = 1;
    }
}

void meet_on(const struct mpi_call *call, enum operation_kind kind, MPI_Comm comm)
{
    meet(call, kind, counter_of(call, comm));
}

void meeting_place_made(const struct mpi_call *call, enum operation_kind kind, MPI_Comm comm,
                        uint64_t place)
{
    struct counter *counter = counter_of(call, comm);
    struct place *made = counter != NULL ? memory_zeroed(sizeof *made) : NULL;

    if (made != NULL) {
        made->counter = counter;
        table_add_locking(places_of(kind), &made->entry, place);
    }
}

void meet_at(const struct mpi_call *call, enum operation_kind kind, uint64_t place)
{
    struct place *found = is_counted(call) ? table_find_locking(places_of(kind), place) : NULL;

    if (found != NULL)
        meet(call, kind, found->counter);
}

void meet_last_at(const struct mpi_call *call, enum operation_kind kind, uint64_t place)
{
    struct place *found = is_counted(call) ? table_take_locking(places_of(kind), place) : NULL;

    if (found != NULL)
        meet(call, kind, found->counter);
    memory_free(found);
}
