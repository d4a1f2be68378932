/* Heat spreading on a plate: Jacobi iteration with a halo exchange between strips of rows.
 *
 *     halo [--balanced] [STEPS]
 *
 * It has a flaw for a profiler to find. The higher a rank, the more rows it gets, so the others
 * wait for the last. With --balanced all get the same. The result is the same either way. */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ROWS 1200
#define COLUMNS 600
#define STEPS_PER_CHECK 10

/* One rank's rows, with a halo row above and below. */
struct strip {
    int first, rows;
    int above, below;
    double (*now)[COLUMNS], (*next)[COLUMNS];
};

static int first_row(int rank, int size, int is_balanced)
{
    long before = is_balanced ? rank : (long)rank * (rank + 1);
    long all = is_balanced ? size : (long)size * (size + 1);

    return rank + (int)((ROWS - size) * before / all);
}

static void set_up(struct strip *strip, int rank, int size, int is_balanced)
{
    strip->first = first_row(rank, size, is_balanced);
    strip->rows = first_row(rank + 1, size, is_balanced) - strip->first;
    strip->above = rank > 0 ? rank - 1 : MPI_PROC_NULL;
    strip->below = rank < size - 1 ? rank + 1 : MPI_PROC_NULL;
    strip->now = calloc(strip->rows + 2, sizeof *strip->now);
    strip->next = calloc(strip->rows + 2, sizeof *strip->next);
    if (strip->now == NULL || strip->next == NULL) {
        perror("halo");
        exit(1);
    }
    for (int i = 1; i <= strip->rows; i++)
        for (int j = 1; j < COLUMNS - 1; j++)
            strip->now[i][j] = 100 * sin(M_PI * (strip->first + i) / (ROWS + 1)) * j / COLUMNS;
}

static void exchange_halos(struct strip *strip)
{
    MPI_Request requests[4];

    MPI_Irecv(strip->now[0], COLUMNS, MPI_DOUBLE, strip->above, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(strip->now[strip->rows + 1], COLUMNS, MPI_DOUBLE, strip->below, 0, MPI_COMM_WORLD,
              &requests[1]);
    MPI_Isend(strip->now[1], COLUMNS, MPI_DOUBLE, strip->above, 0, MPI_COMM_WORLD, &requests[2]);
    MPI_Isend(strip->now[strip->rows], COLUMNS, MPI_DOUBLE, strip->below, 0, MPI_COMM_WORLD,
              &requests[3]);
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
}

static void relax(struct strip *strip)
{
    double(*now)[COLUMNS] = strip->now, (*next)[COLUMNS] = strip->next;

    for (int i = 1; i <= strip->rows; i++)
        for (int j = 1; j < COLUMNS - 1; j++)
            next[i][j] = 0.25 * (now[i - 1][j] + now[i + 1][j] + now[i][j - 1] + now[i][j + 1]);
    strip->now = next;
    strip->next = now;
}

static double largest_change(const struct strip *strip)
{
    double own = 0, largest;

    for (int i = 1; i <= strip->rows; i++) {
        for (int j = 1; j < COLUMNS - 1; j++) {
            double change = fabs(strip->now[i][j] - strip->next[i][j]);

            own = change > own ? change : own;
        }
    }
    MPI_Allreduce(&own, &largest, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return largest;
}

static double solve(struct strip *strip, long steps)
{
    double change = 0;

    for (long step = 1; step <= steps; step++) {
        exchange_halos(strip);
        relax(strip);
        if (step % STEPS_PER_CHECK == 0 || step == steps)
            change = largest_change(strip);
    }
    return change;
}

int main(int argc, char **argv)
{
    struct strip strip;
    int rank, size;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    int is_balanced = argc > 1 && strcmp(argv[1], "--balanced") == 0;
    long steps = argc > 1 + is_balanced ? strtol(argv[1 + is_balanced], NULL, 10) : 2000;

    if (steps < 1 || size > ROWS) {
        if (rank == 0)
            fprintf(stderr, "usage: halo [--balanced] [STEPS], on at most %d ranks\n", ROWS);
        MPI_Finalize();
        return 2;
    }
    set_up(&strip, rank, size, is_balanced);

    double change = solve(&strip, steps);

    if (rank == 0)
        printf("largest change in step %ld: %.6f\n", steps, change);
    free(strip.now);
    free(strip.next);
    MPI_Finalize();
    return 0;
}
