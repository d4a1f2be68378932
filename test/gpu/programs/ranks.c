/* Rank r fills 1,000 * (r + 1) bytes, and then 5 more during a pause. */
#include "device.h"

#include <mpi.h>

int main(int argc, char **argv)
{
    int rank;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    open_device();

    cl_command_queue queue = new_queue(0);

    fill(queue, 1000 * (rank + 1), NULL, NULL);
    MPI_Pcontrol(0);
    fill(queue, 5, NULL, NULL);
    OK(clFinish(queue));
    MPI_Pcontrol(1);
    MPI_Finalize();
    return 0;
}
