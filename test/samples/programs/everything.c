/* Uses MPI, OpenMP, a thread with a mutex, a file, the heap and an OpenCL kernel. With an
 * argument, rank 0 is killed once all of that is done. */
#include "spin.h"
#include "test/gpu/programs/device.h"

#include <mpi.h>
#include <pthread.h>
#include <signal.h>

#define KEPT_BYTES 3000000

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static void *volatile kept;

static KEPT void compute(void)
{
    SPIN_FOR(0.1);
}

static KEPT void *contend(void *unused)
{
    pthread_mutex_lock(&mutex);
    pthread_mutex_unlock(&mutex);
    return unused;
}

static KEPT void use_thread(void)
{
    pthread_t thread;

    pthread_mutex_lock(&mutex);
    pthread_create(&thread, NULL, contend, NULL);
    usleep(20000);
    pthread_mutex_unlock(&mutex);
    pthread_join(thread, NULL);
}

static KEPT void use_heap_and_file(int rank)
{
    FILE *file = fopen(rank == 0 ? "data0" : "data1", "w");

    kept = calloc(1, KEPT_BYTES);
    fwrite(kept, 1, 4096, file);
    fclose(file);
}

static KEPT void use_device(void)
{
    open_device();
    build_kernels();

    cl_command_queue queue = new_queue(0);

    run_spin(queue, 4, 1000, NULL);
    OK(clFinish(queue));
}

int main(int argc, char **argv)
{
    int rank, sum, provided;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#pragma omp parallel num_threads(2)
    compute();
    use_thread();
    use_heap_and_file(rank);
    use_device();
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0 && argc > 1)
        raise(SIGKILL);
    if (rank == 0)
        printf("sum %d\n", sum);
    return MPI_Finalize();
}
