#include "solver.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    int count = 1000, steps = argc > 1 ? atoi(argv[1]) : 1;
    struct particle *particles = calloc(count, sizeof *particles);

    if (particles == NULL)
        return 1;
    scatter(particles, count);
    for (int step = 0; step < steps; step++) {
        accelerate(particles, count, 1e-5);
        move(particles, count, 1e-5);
    }
    printf("%.9g\n", energy(particles, count));
    free(particles);
    return 0;
}
