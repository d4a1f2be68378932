/* Two threads of rank 0 each send a thousand messages to a thread of rank 1. */
// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): a request passes between threads
#include <mpi.h>
#include <pthread.h>
#include <stddef.h>
#include <stdint.h>

enum {
    BATCH = 250
};

static int rank, word;
static MPI_Request handed_over;

static void post(int *buffer, int tag, MPI_Request *request)
{
    if (rank == 0)
        MPI_Isend(buffer, 1, MPI_INT, 1, tag, MPI_COMM_WORLD, request);
    else
        MPI_Irecv(buffer, 1, MPI_INT, 0, tag, MPI_COMM_WORLD, request);
}

static void *exchange(void *argument)
{
    int tag = (int)(intptr_t)argument, words[BATCH] = {0};
    MPI_Request requests[BATCH];

    for (int round = 0; round < 1000 / BATCH; round++) {
        for (int i = 0; i < BATCH; i++)
            post(&words[i], tag, &requests[i]);
        for (int i = 0; i < BATCH; i++)
            MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
    }
    if (tag == 0)
        MPI_Wait(&handed_over, MPI_STATUS_IGNORE);
    return NULL;
}

int main(void)
{
    pthread_t threads[2];
    int level;

    MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    post(&word, 2, &handed_over);
    for (intptr_t i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, exchange, (void *)i);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    MPI_Finalize();
    return level != MPI_THREAD_MULTIPLE;
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)
