/* A static function that has the name of one in main.cc. */
#include "work.h"

__attribute__((noinline)) static void twin()
{
    for (std::clock_t start = std::clock(); !has_used(start, 60);)
        for (int i = 0; i < ROUND; i++)
            sum = sum * 0.25 + i; // the other twin
}

void run_other()
{
    twin();
}
