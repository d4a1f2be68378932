/* faults FAULT: an MPI and OpenMP program with one planted fault, or none. Its work is sleep, so
 * that a busy machine changes little. A delay by the machine is a fault too, so the program takes
 * further steps until such delays are a small part of the run. */
#include <fcntl.h>
#include <mpi.h>
#include <omp.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define KEPT __attribute__((noinline))
#define LEAST_STEPS 4
#define MOST_STEPS 40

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
    int file = open(rank == 0 ? "first.txt" : "second.txt", O_WRONLY | O_CREAT | O_APPEND, 0600);

    for (double end = omp_get_wtime() + 0.1; omp_get_wtime() < end;)
        for (int i = 0; i < 500; i++)
            if (write(file, "x", 1) != 1)
                MPI_Abort(MPI_COMM_WORLD, 1);
    close(file);
}

KEPT static void tiny_messages(void)
{
    char letter = 0;

    for (double end = omp_get_wtime() + 0.02; omp_get_wtime() < end;)
        for (int i = 0; i < 500; i++)
            MPI_Sendrecv_replace(&letter, 1, MPI_CHAR, rank, 0, rank, 0, MPI_COMM_WORLD,
                                 MPI_STATUS_IGNORE);
}

KEPT static void balanced(void)
{
    work(250);
}

static const struct fault {
    const char *name;
    void (*step)(void);
    double seconds; /* of a whole step on the slowest rank, without delays */
    double delays;  /* the share of the run that they may have without changing the advice */
} FAULTS[] = {
    {"late_sender", late_sender, 0.13, 0.25}, {"uneven_ranks", uneven_ranks, 0.14, 0.25},
    {"uneven_loop", uneven_loop, 0.21, 0.25}, {"serial_section", serial_section, 0.18, 0.25},
    {"tiny_writes", tiny_writes, 0.11, 0.25}, {"tiny_messages", tiny_messages, 0.03, 0.5},
    {"balanced", balanced, 0.26, 0.08},
};

/* The ranks meet here after each step. */
__attribute__((no_instrument_function)) static int goes_on(const struct fault *fault, int steps,
                                                           double start)
{
    int is_delayed = steps * fault->seconds < (1 - fault->delays) * (omp_get_wtime() - start);

    MPI_Allreduce(MPI_IN_PLACE, &is_delayed, 1, MPI_INT, MPI_LOR, MPI_COMM_WORLD);
    return steps < (is_delayed ? MOST_STEPS : LEAST_STEPS);
}

int main(int argc, char **argv)
{
    int provided, steps = 0;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);

    double start = omp_get_wtime();

    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (size_t i = 0; argc > 1 && i < sizeof FAULTS / sizeof *FAULTS; i++) {
        if (strcmp(argv[1], FAULTS[i].name) != 0)
            continue;
        do {
            work(10);
            FAULTS[i].step();
        } while (goes_on(&FAULTS[i], ++steps, start));
    }
    MPI_Finalize();
    return 0;
}
