/* This is compiled twice, with TENTHS as 1 and 2. Each init computes for twice as many tenths of a
 * second. */
#include "test/samples/programs/spin.h"

#ifndef TENTHS
#define TENTHS 1
#endif

KEPT static void init(void)
{
    SPIN_FOR(0.1 * TENTHS);
#pragma omp parallel num_threads(1)
    SPIN_FOR(0.1 * TENTHS);
    NO_TAIL_CALL;
}

void other(void);

#if TENTHS == 1
int main(void)
{
    init();
    other();
}
#else
void other(void)
{
    init();
    NO_TAIL_CALL;
}
#endif
