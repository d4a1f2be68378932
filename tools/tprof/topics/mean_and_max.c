#include "tools/tprof/topics/mean_and_max.h"

#include <math.h>

struct mean_and_max mean_and_max(const double *values, size_t count)
{
    struct mean_and_max figure = {0, NAN, NONE};
    double known = 0;

    for (size_t i = 0; i < count; i++) {
        if (isnan(values[i]))
            continue;
        known++;
        figure.mean += values[i];
        if (figure.where == NONE || values[i] > figure.max)
            figure = (struct mean_and_max){figure.mean, values[i], i};
    }
    figure.mean = known > 0 ? figure.mean / known : NAN;
    return figure;
}

double *unknown_values(size_t count)
{
    double *values = xcalloc(count, sizeof *values);

    for (size_t i = 0; i < count; i++)
        values[i] = NAN;
    return values;
}
