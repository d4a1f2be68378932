/* layers still|turns STEPS: an MPI program whose functions only samples can name.
 *
 * In each step all ranks spend 4 ms in `common`. The late rank spends 2 ms more in `extra`, and the
 * others wait for it in `meet`. With `still` that is always rank 1; with `turns` the ranks take
 * turns, and all times are ten times as long. At the end, `output` writes a file. */
#include "spin.h"

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

KEPT static void common(double seconds)
{
    SPIN_FOR(seconds);
}

KEPT static void extra(double seconds)
{
    SPIN_FOR(seconds);
    NO_TAIL_CALL;
    NO_TAIL_CALL;
}

KEPT static void meet(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
    NO_TAIL_CALL;
}

KEPT static void step(int is_late, double unit)
{
    if (is_late)
        extra(unit);
    common(2 * unit);
    meet();
    NO_TAIL_CALL;
}

KEPT static void output(int rank)
{
    FILE *file = fopen(rank == 0 ? "out0" : "out1", "w");

    if (file == NULL || fputs("done", file) < 0 || fclose(file) != 0)
        abort();
}

int main(int argc, char **argv)
{
    int rank, takes_turns = strcmp(argv[1], "turns") == 0;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (long i = 0; i < strtol(argv[2], NULL, 10); i++)
        step(rank == (takes_turns ? i % 2 : 1), takes_turns ? 0.02 : 0.002);
    output(rank);
    MPI_Finalize();
}
