/* Stands in for hardware counters, which few test machines have: an adapter that reports 6e9
 * instructions, 4e9 cycles, 1e6 cache misses and, with an argument, 2e9 operations. */
#include "libtrace/adapter.h"

#include <string.h>
#include <unistd.h>

static uint64_t counts[4];

static bool read_counts(uint64_t *values)
{
    memcpy(values, counts, sizeof counts);
    return true;
}

int main(int argc, char **argv)
{
    static const char *const names[] = {"instructions", "cycles", "cache-misses", "PAPI_DP_OPS"};
    static const char *const units[] = {"#", "#", "#", "#"};

    (void)argv;
    tprof_count_with(names, units, argc > 1 ? 4 : 3, read_counts);
    tprof_thread();
    usleep(200000);
    memcpy(counts, (uint64_t[]){6000000000, 4000000000, 1000000, 2000000000}, sizeof counts);
    return 0;
}
