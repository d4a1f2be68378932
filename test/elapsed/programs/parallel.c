/* MPI_Init sleeps, and so does an OpenMP worker between two parallel regions. */
#include "test/samples/programs/spin.h"

#include <mpi.h>
#include <unistd.h>

KEPT void compute(void)
{
    SPIN_FOR(0.05);
}

KEPT void serial_part(void)
{
    usleep(500000);
    NO_TAIL_CALL;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    for (int round = 0; round < 2; round++) {
#pragma omp parallel num_threads(2)
        compute();
        if (round == 0)
            serial_part();
    }
    return MPI_Finalize();
}
