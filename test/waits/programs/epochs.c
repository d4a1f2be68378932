/* Rank 0 waits for the end of each of rank 1's epochs. The first has so many transfers that a long
 * run's first window closes before it does, so that no record says whose epochs rank 1 ends.
 * Meanwhile it ends an epoch without targets on another window. */
#include <mpi.h>
#include <unistd.h>

int main(void)
{
    int rank, *memory;
    MPI_Group all, partner;
    MPI_Win window, other;

    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_group(MPI_COMM_WORLD, &all);
    MPI_Group_excl(all, 1, &rank, &partner);
    MPI_Win_allocate(sizeof rank, sizeof rank, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &window);
    MPI_Win_allocate(sizeof rank, sizeof rank, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &other);
    for (int step = 0; step < 1000; step++)
        if (rank == 0) {
            MPI_Win_post(partner, 0, window);
            MPI_Win_wait(window);
        } else {
            MPI_Win_start(partner, 0, window);
            for (int i = 0; i < (step == 0 ? 2000 : 1); i++)
                MPI_Put(&rank, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
            MPI_Win_start(MPI_GROUP_EMPTY, 0, other);
            MPI_Win_complete(other);
            usleep(500);
            MPI_Win_complete(window);
        }
    MPI_Win_free(&other);
    MPI_Win_free(&window);
    MPI_Finalize();
}
