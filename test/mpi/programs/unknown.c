/* With -DLIBRARY this is an MPI that tprof does not know. Without, it is a program that uses that
 * MPI. */
#include <stdio.h>

int MPI_Init(int *argc, char ***argv);
int MPI_Comm_rank(short comm, int *rank);
double MPI_Wtime(void);

#ifdef LIBRARY
int MPI_Init(int *argc, char ***argv)
{
    return argc == NULL || argv == NULL;
}

int MPI_Comm_rank(short comm, int *rank)
{
    *rank = comm;
    return 0;
}

double MPI_Wtime(void)
{
    return 1.5;
}
#else
int main(int argc, char **argv)
{
    int rank, failed = MPI_Init(&argc, &argv);

    MPI_Comm_rank(7, &rank);
    printf("rank %d at %g\n", rank, MPI_Wtime());
    return failed;
}
#endif
