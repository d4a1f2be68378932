/* Something for each collector: a parallel region, a block of 3 MiB, a file of 1 MiB, a hot line.
 * With an argument it dies in give_up. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define MIB (1 << 20)

static volatile double sum;

__attribute__((noinline)) static void burn(void)
{
    for (clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / 5;)
        for (int i = 0; i < 1000000; i++)
            sum = sum * 0.5 + i; /* <b>hot</b> */
}

__attribute__((noinline)) static void give_up(void)
{
    raise(SIGKILL);
}

int main(int argc, char **argv)
{
    char *block = calloc(3, MIB);
    FILE *out = fopen("written.dat", "w");
    int threads = 0;

    (void)argv;
    if (argc > 1)
        give_up();
#pragma omp parallel num_threads(2) reduction(+ : threads)
    threads++;
    burn();
    fwrite(block, 1, MIB, out);
    free(block);
    return fclose(out) != 0 || threads != 2;
}
