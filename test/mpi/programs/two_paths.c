/* Calls the barrier of binding.c 100 times from each of two lines. From the second round on, both
 * paths reach MPI with the same stack pointer, and the return address of the one is still on the
 * stack during the other. */
#include <mpi.h>

long mpi_barrier_(long frame_size, const void *reference);

__attribute__((noinline)) static long from_deeper(const void *reference)
{
    volatile char padding[200];

    padding[0] = 0;
    return mpi_barrier_(128, reference) + padding[0];
}

int main(int argc, char **argv)
{
    long frame_size = 64;

    MPI_Init(&argc, &argv);
    for (int i = 0; i < 100; i++) {
        long depth_from_main = mpi_barrier_(frame_size, &argc);

        frame_size += from_deeper(&argc) - depth_from_main;
    }
    MPI_Finalize();
    return 0;
}
