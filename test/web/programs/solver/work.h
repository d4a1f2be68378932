/* What the solver's files share. */
#ifndef SOLVER_WORK_H
#define SOLVER_WORK_H
#include <ctime>

extern volatile double sum;

constexpr int ROUND = 500000;

void run_other();

/* Whether the thread has used this many more milliseconds of processor time. */
inline bool has_used(std::clock_t start, long milliseconds)
{
    return std::clock() - start >= milliseconds * CLOCKS_PER_SEC / 1000;
}

#endif
