/* seasons [kill]: two ranks go through unlike stretches, with many short calls between them.
 *
 * In the phase `stall`, rank 1 sleeps while rank 0 waits for it. In `mix`, both call MPI within a
 * parallel region, and write with and without MPI. In `hold`, rank 1 has 64 MiB more memory, which
 * it then gives back. With an argument, rank 1 is killed while it has that memory. */
#include <fcntl.h>
#include <mpi.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <tprof.h>
#include <unistd.h>

#define HELD_BYTES (64 << 20)
#define NAP_US 400000

static volatile int sink;
static char block[1 << 16];

static __attribute__((noinline)) void work(void)
{
    for (int i = 0; i < 300; i++)
        sink = i;
}

static __attribute__((noinline)) void take_steps(int rank)
{
    for (int step = 0; step < 40; step++) {
        for (int i = 0; i < 500; i++)
            work();
        MPI_Sendrecv_replace(block, 8, MPI_CHAR, 1 - rank, 0, 1 - rank, 0, MPI_COMM_WORLD,
                             MPI_STATUS_IGNORE);
    }
}

static void stall(int rank)
{
    tprof_begin("stall");
    if (rank == 1)
        usleep(NAP_US);
    MPI_Barrier(MPI_COMM_WORLD);
    tprof_end("stall");
}

static void mix(int rank)
{
    MPI_File file;

    tprof_begin("mix");
#pragma omp parallel num_threads(2)
    {
        usleep(NAP_US / 8);
#pragma omp master
        MPI_Barrier(MPI_COMM_WORLD);
    }
    MPI_File_open(MPI_COMM_WORLD, "shared", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL,
                  &file);
    MPI_File_write_at(file, rank * (MPI_Offset)sizeof block, block, sizeof block, MPI_CHAR,
                      MPI_STATUS_IGNORE);
    MPI_File_close(&file);

    int own = open(rank == 0 ? "own0" : "own1", O_CREAT | O_WRONLY, 0600);

    if (write(own, block, sizeof block) != sizeof block)
        abort();
    close(own);
    tprof_end("mix");
}

static void hold(int rank, int dies)
{
    size_t size = rank == 1 ? HELD_BYTES : 1;

    tprof_begin("hold");

    char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    memset(memory, 1, size);
    usleep(NAP_US);
    if (dies && rank == 1)
        raise(SIGKILL);
    munmap(memory, size);
    tprof_end("hold");
}

int main(int argc, char **argv)
{
    int rank, provided;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    take_steps(rank);
    stall(rank);
    take_steps(rank);
    mix(rank);
    hold(rank, argc > 1);
    usleep(NAP_US);
    take_steps(rank);
    MPI_Finalize();
    return 0;
}
