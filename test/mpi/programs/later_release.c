/* With -DLIBRARY this is a library with MPICH's ABI and two functions that no mpi.h has. The file
 * MORE may define others. Without -DLIBRARY, it is a program that calls one of the two, and with an
 * argument the other, at the very top of a stack. */
#include <stdio.h>
#include <sys/mman.h>
#include <ucontext.h>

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

long MPIX_Unused(void);

static void call_unused(void)
{
    MPIX_Unused();
}

static void call_below_a_guard(void)
{
    enum {
        SIZE = 1 << 20
    };
    static ucontext_t home, fiber;
    char *stack = mmap(NULL, 2UL * SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    mprotect(stack, SIZE, PROT_READ | PROT_WRITE);
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = SIZE};
    fiber.uc_link = &home;
    makecontext(&fiber, call_unused, 0);
    swapcontext(&home, &fiber);
}

int main(int count, char **words)
{
    long sum = MPI_Get_version();

    if (count > 1)
        call_below_a_guard();
    for (int round = 0; round < 3; round++)
        sum += MPI_Teleport(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 1L << 40, 13);
    printf("%ld\n", sum);
    return 0;
}
#endif
