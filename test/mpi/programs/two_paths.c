/* Calls the barrier of binding.c 100 times from each of two lines. The binding's frame has the same
 * size in the first two rounds. From then on it is larger on the path from main, so that both paths
 * reach MPI with the same stack pointer, and the return address of the one is still on the stack
 * during the other. */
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
    volatile long frame_size = 128;

    MPI_Init(&argc, &argv);
    for (volatile int i = 0; i < 100; i++) {
        long depth_from_main = mpi_barrier_(frame_size, &argc);
        long difference = from_deeper(&argc) - depth_from_main;

        frame_size += i > 0 ? difference : 0;
    }
    MPI_Finalize();
    return 0;
}
