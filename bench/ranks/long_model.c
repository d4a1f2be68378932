/* What each generated rank of a long run does. It has 1,000 functions on 3,000 call paths, and the
 * innermost call MPI. Its events name no peer, so they are right for any rank. */
#include <mpi.h>

#define FUNCTIONS 1000
#define PATHS 3000
#define CALLEES 4
/* generate.c stretches this to 12 hours. */
#define SECONDS 1.1

static void (*const functions[FUNCTIONS])(int path);

static inline __attribute__((always_inline, no_instrument_function)) void call_on(int path)
{
    for (int next = CALLEES * path + 1; next <= CALLEES * (path + 1) && next < PATHS; next++)
        functions[next % FUNCTIONS](next);
    if (path > PATHS - 100)
        MPI_Barrier(MPI_COMM_SELF);
}

/* clang-format off */
#define TEN(F, n) F(n##0) F(n##1) F(n##2) F(n##3) F(n##4) F(n##5) F(n##6) F(n##7) F(n##8) F(n##9)
#define HUNDRED(F, n) TEN(F, n##0) TEN(F, n##1) TEN(F, n##2) TEN(F, n##3) TEN(F, n##4) \
    TEN(F, n##5) TEN(F, n##6) TEN(F, n##7) TEN(F, n##8) TEN(F, n##9)
#define THOUSAND(F) HUNDRED(F, 0) HUNDRED(F, 1) HUNDRED(F, 2) HUNDRED(F, 3) HUNDRED(F, 4) \
    HUNDRED(F, 5) HUNDRED(F, 6) HUNDRED(F, 7) HUNDRED(F, 8) HUNDRED(F, 9)
/* clang-format on */
#define DEFINE(n)                                                                                  \
    static void function_##n(int path)                                                             \
    {                                                                                              \
        call_on(path);                                                                             \
    }
#define LIST(n) function_##n,

THOUSAND(DEFINE)
static void (*const functions[FUNCTIONS])(int path) = {THOUSAND(LIST)};

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    for (double start = MPI_Wtime(); MPI_Wtime() - start < SECONDS;)
        functions[0](0);
    return MPI_Finalize();
}
