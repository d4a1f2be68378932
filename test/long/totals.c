/* Reports give the same figures from totals as from all events. */
#include "test/long/long.h"

#define BUILD_STEPS "tracecc -O1 -g -fopenmp " LONG_PROGRAMS "/steps.c -o steps"
#define RUN_STEPS "OMP_WAIT_POLICY=passive TPROF_THROTTLE=off mpirun -n 2 ./steps"

static void assert_same_profiles(void)
{
    static const char *const commands[] = {"summary", "tree", "mpi", "omp"};

    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
        assert_same_figures(commands[i]);
    cr_assert_str_eq(run_ok("tprof -a -d whole"), run_ok("tprof -a -d summed"));
}

Test(totals, equal_the_events)
{
    run_ok(BUILD_STEPS);
    record_both_ways(0, 100000, RUN_STEPS " 5000");
    assert_same_profiles();
    assert_same_figures("summary --phase solve");
    assert_same_figures("summary --ranks 1");
}

Test(totals, equal_the_events_of_a_dead_run)
{
    run_ok(BUILD_STEPS);
    record_both_ways(KILLED, 100000, RUN_STEPS " 5000 kill");
    assert_same_profiles();
}
