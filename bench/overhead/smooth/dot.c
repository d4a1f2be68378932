/* A function with a short loop, which its caller's file cannot inline. */
#include "dot.h"

double dot(const double *a, const double *b, int length)
{
    double sum = 0;

    for (int i = 0; i < length; i++)
        sum += a[i] * b[i];
    return sum;
}
