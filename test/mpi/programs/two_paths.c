/* Calls the barrier of binding.c 100 times from each of two lines. From the second round on, both
 * paths reach MPI with the same stack pointer, and the return address of the one is still on the
 * stack during the other. */
#include <mpi.h>

extern char *lowest_address;
void mpi_barrier_(long frame_size);

__attribute__((noinline)) static void from_deeper(void)
{
    volatile char padding[200];

    padding[0] = 0;
    mpi_barrier_(128);
    padding[1] = padding[0];
}

int main(int argc, char **argv)
{
    long frame_size = 64;

    MPI_Init(&argc, &argv);
    for (int i = 0; i < 100; i++) {
        mpi_barrier_(frame_size);

        char *lowest_from_main = lowest_address;

        from_deeper();
        frame_size += lowest_from_main - lowest_address;
    }
    MPI_Finalize();
    return 0;
}
