/* Holds 10 MiB, and 200 MiB more for a moment. With the argument "busy", the heap has changed
 * 100,000 times just before. With "inside", the MPI library allocates the 200 MiB. */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <tprof.h>
#include <unistd.h>

static void *volatile kept, *volatile spike;

static void rest(const char *phase, int milliseconds)
{
    tprof_begin(phase);
    usleep(1000 * milliseconds);
    tprof_end(phase);
}

int main(int count, char **arguments)
{
    const char *way = count > 1 ? arguments[1] : "";
    void *memory;

    MPI_Init(&count, &arguments);
    kept = malloc(10 << 20);
    rest("before", 300);
    for (int i = 0; strcmp(way, "busy") == 0 && i < 50000; i++) {
        spike = malloc(200 << 20);
        free(spike);
    }
    if (strcmp(way, "inside") == 0) {
        MPI_Alloc_mem(200 << 20, MPI_INFO_NULL, &memory);
        rest("spike", 50);
        MPI_Free_mem(memory);
    } else {
        spike = malloc(200 << 20);
        rest("spike", 50);
        free(spike);
    }
    rest("after", 300);
    free(kept);
    MPI_Finalize();
    return 0;
}
