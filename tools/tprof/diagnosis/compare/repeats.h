/* A figure that repeated runs have measured, and whether two such figures differ beyond chance. */
#ifndef TPROF_DIAGNOSIS_COMPARE_REPEATS_H
#define TPROF_DIAGNOSIS_COMPARE_REPEATS_H
#include <stdbool.h>
#include <stddef.h>

/* All zeros has no values. One value that is NAN makes all figures NAN. */
struct repeats {
    size_t count;
    double mean;
    double squares; /* the sum of the squared distances from the mean */
    double most;
};

void repeats_add(struct repeats *repeats, double value);

/* The standard deviation; NAN for a single value. */
double repeats_deviation(struct repeats repeats);

/* How far the means may lie apart by chance: three times the pooled standard deviation, or three
 * times `resolution` if that is more. If they differ even without the higher side's highest
 * value, that adds only its part of the change. NAN if neither figure was repeated. */
double noise_between(struct repeats a, struct repeats b, double resolution);

/* Whether a change lies within the noise, which is never so if either is NAN. */
bool is_noise(double change, double noise);

#endif
