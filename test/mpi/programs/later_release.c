/* With -DLIBRARY this is a library with MPICH's ABI and two functions that no mpi.h has. The file
 * MORE may define others. Without -DLIBRARY, it is a program that calls one of the two. */
#include <stdio.h>

#define THIRTEEN                                                                                   \
    long a, long b, long c, long d, long e, long f, long g, long h, long i, long j, long k,        \
        long l, long m

#define DEFINE(name, parameters, result)                                                           \
    long P##name parameters                                                                        \
    {                                                                                              \
        return result;                                                                             \
    }                                                                                              \
    long name parameters __attribute__((weak, alias("P" #name)));

#ifdef LIBRARY
long MPIR_Dup_fn(void)
{
    return 0;
}

DEFINE(MPI_Type_size_x, (void), 0)
DEFINE(MPI_Get_version, (void), 6)
DEFINE(MPI_Teleport, (THIRTEEN), a + b + c + d + e + f + g + h + i + j + k + l - m)
DEFINE(MPIX_Unused, (void), 0)

#ifdef MORE
#include MORE
#endif
#else
long MPI_Get_version(void);
long MPI_Teleport(THIRTEEN);

int main(void)
{
    long sum = MPI_Get_version();

    for (int round = 0; round < 3; round++)
        sum += MPI_Teleport(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 1L << 40, 13);
    printf("%ld\n", sum);
    return 0;
}
#endif
