/* lossy SEED: rank 0 sends messages to rank 1, each of its own size. Both pause at random, and rank
 * 1 receives in random ways, some of which leave no record. Both ranks draw the same numbers.
 *
 * Rank 0 lists the sizes of its recorded sends in expected.0. Rank 1 lists in expected.1 the sizes
 * that must be paired, and prints how many receives and barriers cannot be. */
// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it cannot follow the random choices
#include "expect.h"

#include <stdbool.h>

enum {
    MESSAGES = 600,
    SLOTS = 4,
    UNUSED_TAG = 9
};

enum way {
    BLOCKING,
    POSTED,
    PROBED,
    FREED,
    TRUNCATED,
    TRUNCATED_POSTED,
    WAYS
};

struct pending {
    MPI_Request request;
    int size;
    bool is_recorded, is_sent_recorded;
};

static char buffers[MESSAGES][MESSAGES + 2];
static struct pending slots[SLOTS];
static bool is_paused[2];
static unsigned short seed[3];
static int unmatched;

static int draw(int bound)
{
    return (int)(nrand48(seed) % bound);
}

static void note_receive(int bytes, bool is_recorded, bool is_sent_recorded)
{
    if (is_recorded && is_sent_recorded)
        expect("%d", bytes);
    unmatched += is_recorded && !is_sent_recorded;
}

static void complete(struct pending *slot)
{
    if (slot->size == 0)
        return;

    bool is_whole = MPI_Wait(&slot->request, MPI_STATUS_IGNORE) == MPI_SUCCESS;

    note_receive(slot->size, is_whole && slot->is_recorded && !is_paused[1],
                 slot->is_sent_recorded);
    slot->size = 0;
}

static void receive(char *buffer, int bytes, int source, int tag, enum way way,
                    struct pending *slot)
{
    MPI_Request request;
    MPI_Message message;

    if (way == POSTED || way == TRUNCATED_POSTED) {
        complete(slot);
        MPI_Irecv(buffer, way == POSTED ? bytes : 1, MPI_BYTE, source, tag, MPI_COMM_WORLD,
                  &request);
        *slot = (struct pending){request, bytes, !is_paused[1], !is_paused[0]};
    } else if (way == FREED && !is_paused[0] && !is_paused[1]) {
        MPI_Irecv(buffer, bytes, MPI_BYTE, source, tag, MPI_COMM_WORLD, &request);
        MPI_Request_free(&request);
    } else if (way == PROBED) {
        MPI_Mprobe(source, tag, MPI_COMM_WORLD, &message, MPI_STATUS_IGNORE);
        MPI_Mrecv(buffer, bytes, MPI_BYTE, &message, MPI_STATUS_IGNORE);
        note_receive(bytes, !is_paused[1], !is_paused[0]);
    } else {
        /* MPICH 5.0 now and then takes a whole message that it should have truncated. */
        bool is_whole = MPI_Recv(buffer, way == TRUNCATED ? 1 : bytes, MPI_BYTE, source, tag,
                                 MPI_COMM_WORLD, MPI_STATUS_IGNORE) == MPI_SUCCESS;

        note_receive(bytes, is_whole && !is_paused[1], !is_paused[0]);
    }
}

static void cancel_a_receive(void)
{
    MPI_Request request;

    MPI_Irecv(NULL, 0, MPI_BYTE, MPI_ANY_SOURCE, UNUSED_TAG, MPI_COMM_WORLD, &request);
    MPI_Cancel(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void step(int number)
{
    int bytes = number + 2, tag = draw(2), way = draw(WAYS), slot = draw(SLOTS);
    bool any_source = draw(3) == 0, any_tag = draw(3) == 0, cancels = draw(10) == 0;

    for (int side = 0; side < 2; side++)
        if (draw(is_paused[side] ? 4 : 12) == 0)
            is_paused[side] = !is_paused[side];
    MPI_Pcontrol(!is_paused[rank]);
    if (rank == 0) {
        MPI_Send(buffers[0], bytes, MPI_BYTE, 1, tag, MPI_COMM_WORLD);
        if (!is_paused[0])
            expect("%d", bytes);
    } else {
        if (cancels)
            cancel_a_receive();
        receive(buffers[number], bytes, any_source ? MPI_ANY_SOURCE : 0,
                any_tag ? MPI_ANY_TAG : tag, way, &slots[slot]);
    }
    if (draw(20) == 0) {
        MPI_Barrier(MPI_COMM_WORLD);
        unmatched += is_paused[0] != is_paused[1];
    }
}

int main(int argc, char **argv)
{
    begin();
    seed[1] = argc > 1 ? (unsigned short)strtoul(argv[1], NULL, 10) : 0;
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    for (int number = 0; number < MESSAGES; number++)
        step(number);
    for (int slot = 0; slot < SLOTS; slot++)
        complete(&slots[slot]);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 1)
        printf("%d\n", unmatched + (is_paused[0] != is_paused[1]));
    return end();
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)
