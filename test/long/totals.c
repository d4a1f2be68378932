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

Test(totals, equal_the_events_of_throttled_functions)
{
    static const char *const cases[] = {"repeat", "recurse", "crowd", "resume"};

    run_ok("TPROF_CC=gcc tracecc --tprof-functions=all -O1 -pthread "
           "\"$SRC\"/test/tracecc/programs/frequent.c -o frequent");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        record_both_ways(0, 0, "./frequent %s 300000", cases[i]);
        assert_contains(json_dumps(assert_same_figures("summary"), 0), "\"throttled\": true");
        assert_same_figures("tree");
    }
}

#define SAMPLED(result)                                                                            \
    "tprof hotspots --format json " result                                                         \
    " | jq -c '[.functions[] | [.name, (.self_s, .total_s | . * 1e6 | round)]] | sort'"

Test(totals, equal_the_events_of_counters_and_samples)
{
    run_ok(BUILD_STEPS);
    record_both_ways(0, 100000,
                     "TPROF_COUNTERS=page-faults,task-clock TPROF_COLLECT=samples " RUN_STEPS
                     " 5000");
    assert_contains(json_dumps(assert_same_figures("summary"), 0), "page-faults");
    cr_assert_gt(length_at(report("hotspots summed"), "functions"), 0);
    /* Rows with equal times may come in another order. */
    cr_assert_str_eq(run_ok(SAMPLED("whole")), run_ok(SAMPLED("summed")));
}

/* Buffers of 8 KiB make the recorder cut even the stream of samples. */
Test(totals, of_a_cut_run_have_its_counts)
{
    run_ok(BUILD_STEPS
           "; export TPROF_COUNTERS=task-clock TPROF_COLLECT=samples TPROF_SAMPLE_RATE=10000\n"
           "TPROF_MAX_SIZE=64K TPROF_DIR=result " RUN_STEPS " 50000");

    const json_t *summary = report("summary result"), *mpi = report("mpi result");
    const json_t *work = find_row(summary, "functions", "name", "work");
    double sampled =
        number_at(find_row(report("hotspots result"), "functions", "name", "work"), "self_s");

    cr_assert_eq(calls_of(summary, "work"), 2 * (2 * 50000 + 5000 + 2 * 500));
    cr_assert_eq(calls_of(summary, "solve"), 2 * 50000);
    assert_number(mpi, "matrix.0.messages", 5000);
    assert_number(report("omp result"), "regions.0.calls", 2 * 500);
    cr_assert(sampled > 0 && sampled < 2 * number_at(work, "exclusive_s"));
    cr_assert(flag_at(report("info result"), "complete"));
}

Test(totals, a_phase_has_the_other_threads_of_its_parallel_regions)
{
    run_ok(BUILD_STEPS);
    record_both_ways(0, 100000, RUN_STEPS " 5000");
    cr_assert_eq(calls_of(report("summary summed --phase solve"), "work"), 2 * (5000 + 2 * 50));
    cr_assert_eq(calls_of(report("summary summed --phase exchange"), "work"), 2 * 500);
}

Test(totals, of_hosts_are_joined_with_their_clocks)
{
    run_ok(BUILD_STEPS "; export TPROF_DETAIL=64K TPROF_THROTTLE=off OMP_WAIT_POLICY=passive\n"
                       "host=\"$SRC\"/test/mpi/programs/host.sh\n"
                       "mpirun -n 1 bash \"$host\" node0 0 +0 tracerun -o disk0 ./steps 20000 :"
                       " -n 1 bash \"$host\" node1 900 -3 tracerun -o disk1 ./steps 20000\n"
                       "tprof finish disk0 disk1");

    const json_t *info = report("info disk0");

    cr_assert_eq(calls_of(report("summary disk0"), "solve"), 2 * 20000);
    assert_number(report("mpi disk0"), "matrix.1.messages", 2000);
    cr_assert(flag_at(info, "complete"));
    cr_assert_lt(number_at(info, "elapsed_s"), number_at(info, "ranks.0.elapsed_s") + 2);
}

Test(totals, a_forked_child_has_its_own)
{
    run_ok(
        "tracecc -O0 -pthread \"$SRC\"/test/finish/programs/counted.c -o counted\n"
        "touch go; TPROF_DETAIL=64K TPROF_THROTTLE=off TPROF_DIR=result ./counted 90000 3 0 wait");
    cr_assert_eq(calls_of(report("summary result"), "work"), 90000);
    cr_assert_eq(calls_of(report("summary result --ranks 1"), "visit"), 1);
    cr_assert_eq(calls_of(report("summary result --ranks 0"), "visit"), 3);
    assert_valid_partial("result");
}
