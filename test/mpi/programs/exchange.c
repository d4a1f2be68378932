/* Makes the same calls as exchange.F90, on two ranks. */
#include <mpi.h>
#include <stdio.h>

int main(void)
{
    int rank, size, sum, gathered[2], strided[6] = {1, 2, 3, 4, 5, 6}, in[3], bottom, place;
    MPI_Comm grid;
    MPI_Datatype absolute;
    MPI_Aint address;
    MPI_Request requests[2];

    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    sum = rank + 1;
    for (int i = 0; i < 3; i++)
        MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    MPI_Allgatherv(&rank, 1, MPI_INT, gathered, (int[]){1, 1}, (int[]){0, 1}, MPI_INT,
                   MPI_COMM_WORLD);
    MPI_Cart_create(MPI_COMM_WORLD, 1, &size, (int[]){1}, 0, &grid);
    MPI_Cart_rank(grid, (int[]){1 - rank}, &place);
    MPI_Sendrecv(strided, 3, MPI_INT, place, 1, in, 3, MPI_INT, place, 1, grid, MPI_STATUS_IGNORE);
    MPI_Irecv(gathered, 2, MPI_INT, MPI_ANY_SOURCE, 2, grid, &requests[0]);
    MPI_Isend(&sum, 1, MPI_INT, place, 2, grid, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    bottom = rank;
    MPI_Get_address(&bottom, &address);
    MPI_Type_create_hindexed(1, (int[]){1}, &address, MPI_INT, &absolute);
    MPI_Type_commit(&absolute);
    MPI_Sendrecv_replace(MPI_BOTTOM, 1, absolute, place, 3, place, 3, grid, MPI_STATUS_IGNORE);
    MPI_Type_free(&absolute);
    MPI_Comm_free(&grid);
    if (rank == 0 && sum == 12 && gathered[0] == 12 && in[2] == 3 && bottom == 1)
        puts("right");
    return MPI_Finalize();
}
