/* A header-only grid with accessors. */
#ifndef GRID_HPP
#define GRID_HPP
#include <vector>

template <typename T> class Grid
{
    int side;
    std::vector<T> cells;

  public:
    explicit Grid(int side) : side(side), cells(side * side)
    {
    }

    int size() const
    {
        return side;
    }

    int index(int row, int column) const
    {
        return row * side + column;
    }

    T &operator()(int row, int column)
    {
        return cells[index(row, column)];
    }

    const T &operator()(int row, int column) const
    {
        return cells[index(row, column)];
    }

    const std::vector<T> &values() const
    {
        return cells;
    }

    template <typename Rule> void update_inside(Rule rule)
    {
        for (int row = 1; row < size() - 1; row++)
            for (int column = 1; column < size() - 1; column++)
                (*this)(row, column) = rule(row, column);
    }
};

#endif
