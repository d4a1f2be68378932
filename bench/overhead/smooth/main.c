/* Calls dot a million times in each round, to smooth a signal with eight weights. */
#include "dot.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    WEIGHTS = 8,
    SAMPLES = 1000,
    PASSES = 1000
};

static double input[SAMPLES + WEIGHTS], output[SAMPLES];

void convolve(const double *weights)
{
    for (int pass = 0; pass < PASSES; pass++)
        for (int i = 0; i < SAMPLES; i++)
            output[i] = dot(weights, &input[i], WEIGHTS);
}

int main(int argc, char **argv)
{
    static const double weights[WEIGHTS] = {0.05, 0.1, 0.15, 0.2, 0.2, 0.15, 0.1, 0.05};
    int rounds = argc > 1 ? atoi(argv[1]) : 1;
    double checksum = 0;

    for (int i = 0; i < SAMPLES + WEIGHTS; i++)
        input[i] = i % 17;
    for (int round = 0; round < rounds; round++) {
        convolve(weights);
        checksum += output[round % SAMPLES];
    }
    printf("%.9g\n", checksum);
    return 0;
}
