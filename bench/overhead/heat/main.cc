#include "solver.hpp"

#include <cstdio>
#include <cstdlib>
#include <utility>

int main(int argc, char **argv)
{
    int rounds = argc > 1 ? std::atoi(argv[1]) : 1;
    Grid<double> now(200), next(200);
    double checksum = 0;

    now.update_inside([](int row, int column) { return (row * 31 + column * 17) % 101 / 10.0; });
    for (int round = 0; round < rounds; round++) {
        for (int step = 0; step < 100; step++) {
            diffuse(now, next);
            std::swap(now, next);
        }
        checksum += median(now) + spread(now);
    }
    std::printf("%.9g\n", checksum);
    return 0;
}
