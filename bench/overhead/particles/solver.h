#ifndef SOLVER_H
#define SOLVER_H

struct vector {
    double x, y, z;
};

struct particle {
    struct vector place, velocity;
};

void scatter(struct particle *particles, int count);
void accelerate(struct particle *particles, int count, double step);
void move(struct particle *particles, int count, double step);
double energy(const struct particle *particles, int count);

#endif
