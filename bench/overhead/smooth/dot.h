#ifndef DOT_H
#define DOT_H

double dot(const double *a, const double *b, int length);

#endif
