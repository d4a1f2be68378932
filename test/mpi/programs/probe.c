/* Looks for MPI in the two ways in which libraries do. */
#include <dlfcn.h>
#include <stdio.h>

int MPI_Initialized(int *flag) __attribute__((weak));

int main(void)
{
    void *self = dlopen(NULL, RTLD_LAZY);
    int is_running = MPI_Initialized != NULL;

    if (MPI_Initialized != NULL)
        MPI_Initialized(&is_running);
    printf("found %d, running %d\n", dlsym(self, "MPI_Init") != NULL, is_running);
    return 0;
}
