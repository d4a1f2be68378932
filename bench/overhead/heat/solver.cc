/* C++ with header-only accessors, the standard library and lambdas: heat that spreads on a grid,
 * and statistics of it. */
#include "solver.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

void diffuse(const Grid<double> &from, Grid<double> &to)
{
    to.update_inside([&from](int row, int column) {
        return 0.2 * (from(row, column) + from(row - 1, column) + from(row + 1, column) +
                      from(row, column - 1) + from(row, column + 1));
    });
}

double median(const Grid<double> &grid)
{
    std::vector<double> values = grid.values();

    std::sort(values.begin(), values.end(),
              [](double a, double b) { return std::abs(a) < std::abs(b); });
    return values[values.size() / 2];
}

double spread(const Grid<double> &grid)
{
    std::map<int, long> histogram;

    for (double value : grid.values())
        histogram[static_cast<int>(value * 100)]++;
    return std::accumulate(histogram.begin(), histogram.end(), 0.0,
                           [](double sum, const std::pair<const int, long> &bin) {
                               return sum + std::log(static_cast<double>(bin.second));
                           });
}
