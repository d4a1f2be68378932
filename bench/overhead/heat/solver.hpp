#ifndef SOLVER_HPP
#define SOLVER_HPP
#include "grid.hpp"

void diffuse(const Grid<double> &from, Grid<double> &to);
double median(const Grid<double> &grid);
double spread(const Grid<double> &grid);

#endif
