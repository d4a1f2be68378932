/* On two ranks: a method with a long name whose hot line is in an included file, two static
 * functions of one name, an inlined function, messages of 8 and 64 bytes, and a file each. */
#include "work.h"

#include <cstdio>
#include <mpi.h>
#include <vector>

volatile double sum;

namespace a_simulation_whose_namespace_has_a_very_long_name
{

template <typename Real, int Dimensions> struct Grid {
    __attribute__((noinline)) void relax(const std::vector<Real> &weights, int passes)
    {
        sum = weights[0] + passes;
#include "body.inc"
    }
};

} // namespace a_simulation_whose_namespace_has_a_very_long_name

__attribute__((always_inline)) static inline void folded_in()
{
    for (int i = 0; i < ROUND; i++)
        sum = sum * 0.75 + i; // the first twin
}

__attribute__((noinline)) static void twin()
{
    for (std::clock_t start = std::clock(); !has_used(start, 100);)
        folded_in();
}

int main(int argc, char **argv)
{
    std::vector<double> weights(8, 1.0);
    int rank = 0;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    a_simulation_whose_namespace_has_a_very_long_name::Grid<double, 3>().relax(weights, rank);
    if (rank == 0) {
        twin();
        run_other();
    }
    for (int count : {1, 8}) {
        if (rank == 0)
            MPI_Send(weights.data(), count, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
        else
            MPI_Recv(weights.data(), count, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    if (std::FILE *out = std::fopen(rank == 0 ? "solved.0" : "solved.1", "w")) {
        std::fwrite(weights.data(), sizeof weights[0], weights.size(), out);
        std::fclose(out);
    }
    return MPI_Finalize();
}
