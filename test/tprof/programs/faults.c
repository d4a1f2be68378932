/* faults FAULT: an MPI and OpenMP program with one planted fault, or none. Its work is sleep, so
 * that a busy machine changes little. */
#include <fcntl.h>
#include <mpi.h>
#include <omp.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define KEPT __attribute__((noinline))
#define STEPS 4

static int rank;

KEPT static void work(long milliseconds)
{
    nanosleep(&(struct timespec){.tv_nsec = milliseconds * 1000000}, NULL);
}

KEPT static void prepare_message(void)
{
    work(120);
}

KEPT static void late_sender(void)
{
    static double message[512];

    if (rank == 0) {
        prepare_message();
        MPI_Send(message, 512, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
    } else {
        MPI_Recv(message, 512, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
}

KEPT static void uneven_ranks(void)
{
    work(10 + 120 * rank);
}

KEPT static void uneven_loop(void)
{
#pragma omp parallel for num_threads(2) schedule(static)
    for (int i = 0; i < 4; i++)
        work(i < 2 ? 2 : 100);
}

KEPT static void serial_section(void)
{
#pragma omp parallel num_threads(2)
    work(50);
    work(120);
}

KEPT static void tiny_writes(void)
{
    int file = open(rank == 0 ? "first.txt" : "second.txt", O_WRONLY | O_CREAT | O_TRUNC, 0600);

    for (double end = omp_get_wtime() + 0.1; omp_get_wtime() < end;)
        for (int i = 0; i < 500; i++)
            if (write(file, "x", 1) != 1)
                MPI_Abort(MPI_COMM_WORLD, 1);
    close(file);
}

KEPT static void tiny_messages(void)
{
    char letter = 0;

    for (int i = 0; i < 50000; i++)
        MPI_Sendrecv_replace(&letter, 1, MPI_CHAR, rank, 0, rank, 0, MPI_COMM_WORLD,
                             MPI_STATUS_IGNORE);
}

KEPT static void balanced(void)
{
    work(250);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*step)(void);
    } FAULTS[] = {{"late_sender", late_sender}, {"uneven_ranks", uneven_ranks},
                  {"uneven_loop", uneven_loop}, {"serial_section", serial_section},
                  {"tiny_writes", tiny_writes}, {"tiny_messages", tiny_messages},
                  {"balanced", balanced}};
    int provided;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (size_t i = 0; argc > 1 && i < sizeof FAULTS / sizeof *FAULTS; i++)
        for (int step = 0; step < STEPS && strcmp(argv[1], FAULTS[i].name) == 0; step++) {
            work(10);
            FAULTS[i].step();
            MPI_Barrier(MPI_COMM_WORLD);
        }
    MPI_Finalize();
    return 0;
}
