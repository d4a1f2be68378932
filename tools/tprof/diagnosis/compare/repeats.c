#include "tools/tprof/diagnosis/compare/repeats.h"

#include <math.h>

#define DEVIATIONS 3
/* With fewer runs in all, the others say too little of the spread if one is left out. */
#define LEAST_TO_SPARE_ONE 5

/* This is Welford's method. */
void repeats_add(struct repeats *repeats, double value)
{
    double distance = value - repeats->mean;

    repeats->most = repeats->count > 0 ? fmax(repeats->most, value) : value;
    repeats->mean += distance / (double)++repeats->count;
    repeats->squares += distance * (value - repeats->mean);
}

double repeats_deviation(struct repeats repeats)
{
    return repeats.count > 1 ? sqrt(repeats.squares / (double)(repeats.count - 1)) : NAN;
}

static double pooled_noise(struct repeats a, struct repeats b, double resolution)
{
    return DEVIATIONS *
           fmax(sqrt((a.squares + b.squares) / (double)(a.count + b.count - 2)), resolution);
}

/* The result's `most` is not valid. */
static struct repeats without_most(struct repeats all)
{
    struct repeats rest = {.count = all.count - 1};

    rest.mean = all.mean - (all.most - all.mean) / (double)rest.count;
    rest.squares = fmax(0, all.squares - (all.most - all.mean) * (all.most - rest.mean));
    return rest;
}

double noise_between(struct repeats a, struct repeats b, double resolution)
{
    if (a.count + b.count <= 2 || isnan(a.mean + b.mean))
        return NAN;

    struct repeats lower = a.mean < b.mean ? a : b, higher = a.mean < b.mean ? b : a;
    double noise = pooled_noise(a, b, resolution);

    if (higher.count < 2 || a.count + b.count < LEAST_TO_SPARE_ONE)
        return noise;

    struct repeats rest = without_most(higher);
    double robust = pooled_noise(lower, rest, resolution) + higher.mean - rest.mean;

    return rest.mean > lower.most && robust < higher.mean - lower.mean ? fmin(noise, robust)
                                                                       : noise;
}

/* Equal times may differ in their last bits. */
bool is_noise(double change, double noise)
{
    return fabs(change) <= noise + 1e-12;
}
