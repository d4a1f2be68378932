/* tortured SEED: two threads on each rank call and send until one rank kills itself with SIGKILL,
 * at a moment that the seed chooses, and the launcher ends the rest. Each thread counts its
 * finished calls in the mapped file counts.RANK. Some seeds let it reach its exit and conversion.
 */
#include "common.h"

#include <mpi.h>
#include <sys/mman.h>
#include <time.h>

#define THREADS 2
#define ROUNDS 150
#define STEPS 200

static long *counts;
static int rank;

LEAF(step_of_first)
LEAF(step_of_second)

TRACED void *work(void *which)
{
    long thread = (long)which;
    int out = 0, in;

    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < STEPS; i++) {
            (thread == 0 ? step_of_first : step_of_second)();
            __atomic_add_fetch(&counts[thread], 1, __ATOMIC_RELAXED);
        }
        MPI_Sendrecv(&out, 1, MPI_INT, 1 - rank, (int)thread, &in, 1, MPI_INT, 1 - rank,
                     (int)thread, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        __atomic_add_fetch(&counts[THREADS], 1, __ATOMIC_RELAXED);
    }
    return NULL;
}

/* From a microsecond to a quarter of a second, evenly on a logarithmic scale. */
UNTRACED void arrange_death(unsigned seed)
{
    struct sigevent death;
    timer_t timer;

    if (rand_r(&seed) % 2 != rank)
        return;

    long scale = 1000L << rand_r(&seed) % 18;
    struct itimerspec when = {{0, 0}, {0, scale + rand_r(&seed) % scale}};

    memset(&death, 0, sizeof death);
    death.sigev_notify = SIGEV_SIGNAL;
    death.sigev_signo = SIGKILL;
    timer_create(CLOCK_MONOTONIC, &death, &timer);
    timer_settime(timer, 0, &when, NULL);
}

int main(int argc, char **argv)
{
    pthread_t second;
    char name[32];
    int provided;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    snprintf(name, sizeof name, "counts.%d", rank);

    int fd = open(name, O_CREAT | O_RDWR | O_TRUNC, 0666);

    if (provided != MPI_THREAD_MULTIPLE || ftruncate(fd, (THREADS + 1) * sizeof *counts) != 0)
        return 127;
    counts = (long *)mmap(NULL, (THREADS + 1) * sizeof *counts, PROT_WRITE, MAP_SHARED, fd, 0);
    MPI_Barrier(MPI_COMM_WORLD);
    arrange_death((unsigned)strtoul(argv[1], NULL, 10));
    pthread_create(&second, NULL, work, (void *)1);
    work(NULL);
    pthread_join(second, NULL);
    MPI_Finalize();
    return 0;
}
