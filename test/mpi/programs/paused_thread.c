/* Rank 0 sends 4, 5, 6 and 7 bytes on one channel. On rank 1, a second thread completes the receive
 * of the first message during a pause, and receives the third during another. */
// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it does not follow a request to a thread
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>

static char buffers[2][16];

static void receive(void)
{
    MPI_Recv(buffers[0], 16, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void *complete_or_receive(void *request)
{
    if (request != NULL)
        MPI_Wait(request, MPI_STATUS_IGNORE);
    else
        receive();
    return NULL;
}

static void run_paused(MPI_Request *request)
{
    pthread_t thread;

    MPI_Pcontrol(0);
    pthread_create(&thread, NULL, complete_or_receive, request);
    pthread_join(thread, NULL);
    MPI_Pcontrol(1);
}

int main(void)
{
    MPI_Request request;
    int rank, level;

    MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0) {
        FILE *sizes = fopen("expected.0", "w");

        for (int bytes = 4; bytes <= 7; bytes++) {
            MPI_Send(buffers[0], bytes, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
            fprintf(sizes, "%d\n", bytes);
        }
        fclose(sizes);
    } else {
        MPI_Irecv(buffers[1], 16, MPI_BYTE, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &request);
        receive();
        run_paused(&request);
        run_paused(NULL);
        receive();
    }
    return MPI_Finalize();
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)
