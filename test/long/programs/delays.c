/* delays STEPS [stall|kill|pause]: two ranks take STEPS steps. In each, rank 1 spends longer in
 * `relax` before an MPI_Allreduce. In the last quarter, rank 0 also runs `refine` before it sends
 * to rank 1. With `stall`, rank 0 once spends 400 ms in `checkpoint`, in the middle.
 *
 * Each rank prints the seconds that it lost in steps which the machine held up. */
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define CHECKPOINT_US 400000
/* A step that takes this much longer than it should has been held up. */
#define HOLD_UP_US 50000

static __attribute__((no_instrument_function)) long now_us(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static __attribute__((no_instrument_function)) void sleep_for(long microseconds)
{
    nanosleep(&(struct timespec){.tv_nsec = microseconds * 1000}, NULL);
}

static void relax(int rank)
{
    sleep_for(rank == 1 ? 600 : 50);
}

static void refine(void)
{
    sleep_for(800);
}

static void checkpoint(void)
{
    sleep_for(CHECKPOINT_US);
}

static void solve(int rank)
{
    double own = 1, sum;

    relax(rank);
    MPI_Allreduce(&own, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static void adapt(int rank)
{
    int mesh = 0;

    if (rank == 0) {
        refine();
        MPI_Send(&mesh, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
    } else {
        MPI_Recv(&mesh, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
}

int main(int argc, char **argv)
{
    const char *mode = argc > 2 ? argv[2] : "";
    long steps = strtol(argv[1], NULL, 10), held_us = 0;
    int rank;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (long step = 0; step < steps; step++) {
        int stalls = step == steps / 2 && strcmp(mode, "stall") == 0;
        long due_us = now_us() + (stalls ? CHECKPOINT_US : 0);

        if (stalls && rank == 0)
            checkpoint();
        if ((step == steps / 2 || step == steps / 2 + 50) && strcmp(mode, "pause") == 0)
            MPI_Pcontrol(step > steps / 2);
        solve(rank);
        if (step >= steps - steps / 4)
            adapt(rank);

        long late_us = now_us() - due_us;

        held_us += late_us > HOLD_UP_US ? late_us : 0;
    }
    if (strcmp(mode, "kill") == 0)
        raise(SIGKILL);
    MPI_Finalize();
    printf("%f\n", (double)held_us / 1e6);
    return 0;
}
