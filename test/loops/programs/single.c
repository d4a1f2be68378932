/* single KERNEL SECONDS: runs one loop of kernels.c, or a sum, for that processor time. A
 * second such pair follows in the phase "second". */
#include <stdlib.h>
#include <string.h>
#include <time.h>
#ifdef WITH_PHASES
#include <tprof.h>
#else
#define tprof_begin(name)
#define tprof_end(name)
#endif

#define N 4000

void may_overlap(double *, const double *, long), powers(double *, const double *, long),
    recurrence(double *, const double *, long);

static double a[N + 1], b[N];
static volatile double sink;

__attribute__((noinline)) void sum(double *to, const double *from, long n)
{
    double total = 0;

    for (long i = 0; i < n; i++)
        total += from[i] * to[i];
    sink = total;
}

__attribute__((noinline)) void spin(long n)
{
    for (long i = 0; i < n; i++)
        sink = sink * 0.5 + 1;
}

static void run(char **words)
{
    const char *kernel = words[0];

    for (clock_t end = clock() + atof(words[1]) * CLOCKS_PER_SEC; clock() < end;)
        for (int i = 0; i < 100; i++)
            if (strcmp(kernel, "apart") == 0)
                may_overlap(a, b, N);
            else if (strcmp(kernel, "overlapping") == 0)
                may_overlap(a + 1, a, N);
            else if (strcmp(kernel, "powers") == 0)
                powers(a, b, N);
            else if (strcmp(kernel, "recurrence") == 0)
                recurrence(a, b, N);
            else if (strcmp(kernel, "sum") == 0)
                sum(a, b, N);
            else
                spin(N);
}

int main(int count, char **words)
{
    for (int i = 0; i < N; i++)
        b[i] = 1 + i % 7;
    run(words + 1);
    if (count > 3) {
        tprof_begin("second");
        run(words + 3);
        tprof_end("second");
    }
    return 0;
}
