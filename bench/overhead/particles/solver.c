/* C with tiny static helpers in the inner loop: particles that attract each other. */
#include "solver.h"

#include <math.h>

static struct vector plus(struct vector a, struct vector b)
{
    return (struct vector){a.x + b.x, a.y + b.y, a.z + b.z};
}

static struct vector times(struct vector a, double factor)
{
    return (struct vector){a.x * factor, a.y * factor, a.z * factor};
}

static double dot(struct vector a, struct vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static struct vector pull(struct vector from, struct vector to)
{
    struct vector way = plus(to, times(from, -1));
    double square = dot(way, way) + 0.01;

    return times(way, 1 / (square * square));
}

void scatter(struct particle *particles, int count)
{
    for (int i = 0; i < count; i++)
        particles[i] = (struct particle){.place = {sin(i), cos(3.0 * i), sin(7.0 * i)}};
}

void accelerate(struct particle *particles, int count, double step)
{
    for (int i = 0; i < count; i++) {
        struct vector force = {0};

        for (int j = 0; j < count; j++)
            force = plus(force, pull(particles[i].place, particles[j].place));
        particles[i].velocity = plus(particles[i].velocity, times(force, step));
    }
}

void move(struct particle *particles, int count, double step)
{
    for (int i = 0; i < count; i++)
        particles[i].place = plus(particles[i].place, times(particles[i].velocity, step));
}

double energy(const struct particle *particles, int count)
{
    double sum = 0;

    for (int i = 0; i < count; i++)
        sum += dot(particles[i].velocity, particles[i].velocity) / 2;
    return sum;
}
