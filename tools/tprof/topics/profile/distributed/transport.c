#include "tools/tprof/topics/profile/distributed/transport.h"

#include <mpi.h>
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

/* MPI counts in ints, so a buffer travels in pieces. */
#define PIECE ((size_t)1 << 30)

static void start(int *rank, int *size)
{
    int provided;

    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, rank);
    MPI_Comm_size(MPI_COMM_WORLD, size);
}

static int piece_at(struct buffer buffer, size_t done)
{
    return (int)(buffer.size - done < PIECE ? buffer.size - done : PIECE);
}

static void send_buffer(int to, struct buffer buffer)
{
    uint64_t size = buffer.size;

    MPI_Send(&size, 1, MPI_UINT64_T, to, 0, MPI_COMM_WORLD);
    for (size_t done = 0; done < buffer.size; done += PIECE)
        MPI_Send(buffer.bytes + done, piece_at(buffer, done), MPI_BYTE, to, 0, MPI_COMM_WORLD);
}

/* A blocking receive would spin on a core that a reading process could use. */
static void await(int from)
{
    int arrived = 0;

    while (MPI_Iprobe(from, 0, MPI_COMM_WORLD, &arrived, MPI_STATUS_IGNORE) == MPI_SUCCESS &&
           !arrived)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

static struct buffer receive_buffer(int from)
{
    uint64_t size = 0;

    await(from);
    MPI_Recv(&size, 1, MPI_UINT64_T, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);

    struct buffer buffer = {calloc(size + 1, 1), size};

    if (buffer.bytes == NULL) {
        MPI_Abort(MPI_COMM_WORLD, 1);
        abort();
    }
    for (size_t done = 0; done < buffer.size; done += PIECE)
        MPI_Recv(buffer.bytes + done, piece_at(buffer, done), MPI_BYTE, from, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    return buffer;
}

static void stop(void)
{
    MPI_Finalize();
}

#ifdef OPEN_MPI
#define IS_OPEN_MPI true
#define PREDATES_PRRTE (OMPI_MAJOR_VERSION < 5)
#else
#define IS_OPEN_MPI false
#define PREDATES_PRRTE false
#endif

const struct transport tprof_transport = {IS_OPEN_MPI, PREDATES_PRRTE, start,
                                          send_buffer, receive_buffer, stop};
