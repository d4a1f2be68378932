/* Tests the diagnosis of a program in which one rank lags from the start of each step. */
#include "test/samples/sampled.h"

#define LAGGING FLAGS " " PROGRAMS "/lagging.c -o lagging"

static double on_path(const json_t *waits, const char *name, const char *key)
{
    const json_t *row = find_row(waits, "critical_path", "name", name);

    cr_assert_not_null(row, "%s is not on the critical path", name);
    return number_at(row, key);
}

/* Rank 1 is 0.8 s longer in `uneven`, so spreading that would save half of it. */
static void assert_blames_uneven(void)
{
    const json_t *waits = report("waits result");

    cr_assert(flag_at(waits, "estimated"));
    cr_assert_str_eq(text_at(waits, "causes.0.function"), "uneven");
    cr_assert_gt(on_path(waits, "uneven", "imbalance_s"), on_path(waits, "even", "imbalance_s"));
}

Test(lagging, windows_shorter_than_a_step_do_not_blame_the_last_function)
{
    run_ok("mpicc " LAGGING "; mpirun -n 2 tracerun -q --detail 128K -o result ./lagging 40");
    assert_blames_uneven();
}

Test(lagging, nor_the_last_instrumented_one)
{
    run_ok("tracecc --tprof-functions=all " LAGGING "\n"
           "TPROF_DETAIL=128K TPROF_DIR=result mpirun -n 2 ./lagging 40");
    assert_blames_uneven();
}

Test(lagging, a_late_rank_that_was_itself_waiting_keeps_that_cause)
{
    run_ok("mpicc " FLAGS " " PROGRAMS "/chain.c -o chain\n"
           "mpirun -n 3 --mca mpi_yield_when_idle 1 tracerun -q --detail 128K -o result ./chain");

    const json_t *waits = report("waits --ranks 2 result");

    cr_assert(flag_at(waits, "estimated"));
    cr_assert_str_eq(text_at(waits, "causes.0.function"), "MPI_Recv");
}

Test(lagging, short_lived_threads_do_not_count_in_the_mean)
{
    run_ok("tracecc --tprof-functions=all " LAGGING "\n"
           "TPROF_DIR=result mpirun -n 2 ./lagging 20 helped");
    assert_number(report("info result"), "ranks.0.threads", 21);

    /* Half of the calls are those of the two main threads. */
    double mean = of_function(report("summary result"), "even", "exclusive_s") / 4;

    assert_near(on_path(report("waits result"), "even", "mean_s"), mean, mean / 4);
}

Test(lagging, time_off_the_processor_stays_with_its_function)
{
    run_ok(
        "mpicc " LAGGING "; cpu=$(taskset -cp $$ | grep -oE '[0-9]+$')\n"
        "for i in 1 2; do taskset -c $cpu sh -c 'while :; do :; done' & busy[i]=$!; done\n"
        "trap 'kill ${busy[@]}' EXIT\n"
        "mpirun -n 1 --bind-to none taskset -c $cpu tracerun -q -o result ./lagging 15 computing");

    const json_t *compute = find_row(report("summary result"), "sampled", "name", "compute");
    double seconds = number_at(compute, "self_s");

    cr_assert_gt(number_at(compute, "starved_s"), seconds / 3);
    assert_near(on_path(report("waits result"), "compute", "time_s"), seconds, seconds / 5);
}

Test(lagging, calls_are_not_divided_by_their_time)
{
    run_ok("mpicc " LAGGING "; mpirun -n 2 tracerun -q -o result ./lagging 10");

    const json_t *node;
    size_t index, ways = 0;

    json_array_foreach (rows_at(report("tree result"), "merged"), index, node) {
        const json_t *path = array_at(node, "path");

        if (strcmp(json_string_value(json_array_get(path, json_array_size(path) - 1)),
                   "MPI_Barrier") != 0)
            continue;
        ways++;
        cr_assert(json_is_null(value_at(node, "calls")));
    }
    /* The way through `chatter` has a row only if a sample fell into it. */
    cr_assert_gt(ways, 0);
    /* Bottom-up, the root is the sum of both ways. */
    assert_contains(run_ok("tprof tree --bottom-up --depth 1 result | grep MPI_Barrier"),
                    " 22,020 ");
}
