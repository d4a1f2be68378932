/* lagging STEPS [helped|computing]: in each step, rank 1 sleeps for 30 ms in `uneven` and rank 0
 * for 10 ms. Both then sleep for 40 ms in `even`, meet, and make many calls that wait for nobody.
 *
 * With `helped`, each step has a new thread that runs `even` too. With `computing`, each step also
 * has 20 ms of processor time in `compute`. */
#include "spin.h"

#include <mpi.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

KEPT static void uneven(int rank)
{
    usleep(10000 + 20000 * rank);
    NO_TAIL_CALL;
}

KEPT static void even(void)
{
    usleep(40000);
    NO_TAIL_CALL;
}

KEPT static void compute(void)
{
    SPIN_FOR(0.02);
}

/* Both ways to this function share the line of its call. */
KEPT static void meet(MPI_Comm ranks)
{
    MPI_Barrier(ranks);
    NO_TAIL_CALL;
}

KEPT static void chatter(void)
{
    for (int i = 0; i < 1000; i++)
        meet(MPI_COMM_SELF);
    NO_TAIL_CALL;
}

static void *help(void *unused)
{
    even();
    return unused;
}

int main(int argc, char **argv)
{
    const char *mode = argc > 2 ? argv[2] : "";
    pthread_t helper;
    int rank, is_helped = strcmp(mode, "helped") == 0;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    /* The first call from a line shows its way even without a sample. */
    chatter();
    for (long i = 0; i < strtol(argv[1], NULL, 10); i++) {
        uneven(rank);
        if (is_helped && pthread_create(&helper, NULL, help, NULL) != 0)
            abort();
        even();
        if (is_helped)
            pthread_join(helper, NULL);
        if (strcmp(mode, "computing") == 0)
            compute();
        meet(MPI_COMM_WORLD);
        chatter();
    }
    MPI_Finalize();
}
