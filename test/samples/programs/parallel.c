/* Two OpenMP threads compute in a region of `solve`. */
#include "spin.h"

static KEPT void solve(void)
{
#pragma omp parallel num_threads(2)
    SPIN_FOR(0.1);
}

int main(void)
{
    solve();
    return 0;
}
