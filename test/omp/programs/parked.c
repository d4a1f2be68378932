/* The workers are idle while the main thread works alone: between two regions, and before the end
 * that the argument names. */
#include "clock.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static double region(int threads)
{
    double start = now();

#pragma omp parallel num_threads(threads)
    rest(10);
    return now() - start;
}

int main(int count, char **arguments)
{
    const char *end = count > 1 ? arguments[1] : "";
    double parallel = region(4), serial = rest(1000);

    parallel += region(2);
    parallel += region(4);
    parallel += region(3);
    serial += rest(strcmp(end, "return") == 0 ? 0 : 500);
    tell("parallel", parallel);
    tell("serial", serial);
    if (strcmp(end, "exit") == 0)
        exit(1);
    if (strcmp(end, "_exit") == 0)
        _exit(2);
    if (strcmp(end, "kill") == 0)
        raise(SIGKILL);
    return 0;
}
