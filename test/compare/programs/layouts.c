/* Ranks and threads share `kernel` evenly, while each rank runs all of `prepare` alone. Both spin
 * until a time is over, so that they scale alike on any machine. */
#include <mpi.h>
#include <omp.h>

/* It is a macro, so that samples find its time in the function that uses it. */
#define SPIN(seconds)                                                                              \
    for (double end = omp_get_wtime() + (seconds); omp_get_wtime() < end;)                         \
        for (volatile int i = 0; i < 20000; i++)                                                   \
    continue

__attribute__((noipa)) static void prepare(void)
{
    SPIN(0.3);
}

__attribute__((noipa)) static void kernel(double seconds)
{
    SPIN(seconds);
}

int main(int argc, char **argv)
{
    int ranks, provided;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    prepare();
#pragma omp parallel
    kernel(0.8 / ranks / omp_get_num_threads());
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Finalize();
}
