/* Runs each loop of kernels.c, containers.cc and arrays.f90 for the same processor time. */
#include <time.h>

#define N 8003
#define TICKS (CLOCKS_PER_SEC / 25)
#define REPEAT(call)                                                                               \
    for (clock_t end = clock() + TICKS; clock() < end;)                                            \
        for (int i = 0; i < 50; i++)                                                               \
    call

void triad(double *, const double *, const double *, long),
    may_overlap(double *, const double *, long), quotient(float *, const float *, long),
    integers(int *, const int *, long), recurrence(double *, const double *, long),
    signs(double *, const double *, long), powers(double *, const double *, long),
    histogram(double *, const int *, long), stencil(double *, const double *, long, long),
    inlines_twice(double *, double *, const double *, long),
    neighbours(double *, double *, const double *, long), parallel(double *, const double *, long),
    run_containers(int, long), axpy(double *, double *, int), whole(double *, double *, int),
    sweep(double *, double *, int), laplace(double *, double *, int, int);
long search(const double *, long);

static double a[N], b[N], c[N];
static float narrow_a[N], narrow_b[N];
static int index_a[N], index_b[N];

int main(void)
{
    for (int i = 0; i < N; i++)
        a[i] = b[i] = c[i] = narrow_b[i] = (float)(index_b[i] = i % 100) + 1;
    REPEAT(triad(a, b, c, N));
    REPEAT(may_overlap(a, b, N));
    REPEAT(quotient(narrow_a, narrow_b, N));
    REPEAT(integers(index_a, index_b, N));
    REPEAT(recurrence(a, b, N));
    REPEAT(signs(a, b, N));
    REPEAT(powers(a, b, N));
    REPEAT(histogram(a, index_b, N));
    REPEAT(search(b, N));
    REPEAT(stencil(a, b, 4, N / 4));
    REPEAT(inlines_twice(a, b, c, N));
    for (int twice = 0; twice < 2; twice++)
        REPEAT(neighbours(a, b, c, N));
    REPEAT(parallel(a, b, N));
    for (int kernel = 0; kernel < 3; kernel++)
        REPEAT(run_containers(kernel, N));
    REPEAT(axpy(a, b, N));
    REPEAT(whole(a, b, N));
    REPEAT(sweep(a, b, N));
    REPEAT(laplace(a, b, N / 4, 4));
    return 0;
}
