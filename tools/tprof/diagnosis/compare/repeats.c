#include "tools/tprof/diagnosis/compare/repeats.h"

#include <math.h>

#define DEVIATIONS 3

/* This is Welford's method. */
void repeats_add(struct repeats *repeats, double value)
{
    double distance = value - repeats->mean;

    repeats->mean += distance / (double)++repeats->count;
    repeats->squares += distance * (value - repeats->mean);
}

double repeats_deviation(struct repeats repeats)
{
    return repeats.count > 1 ? sqrt(repeats.squares / (double)(repeats.count - 1)) : NAN;
}

double noise_between(struct repeats a, struct repeats b, double resolution)
{
    if (a.count + b.count <= 2 || isnan(a.mean + b.mean))
        return NAN;
    return DEVIATIONS *
           fmax(sqrt((a.squares + b.squares) / (double)(a.count + b.count - 2)), resolution);
}

/* Equal times may differ in their last bits. */
bool is_noise(double change, double noise)
{
    return fabs(change) <= noise + 1e-12;
}
