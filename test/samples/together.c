/* Tests all collectors at once, on an unchanged hybrid program. */
#include "test/gpu/opencl.h"
#include "test/samples/sampled.h"

#define EVERYTHING                                                                                 \
    "mpirun -n 2 tracerun -q -c samples,memory,locks,gpu --counters page-faults,task-clock "

TestSuite(samples_together, .init = choose_runtime);

static void assert_both_ranks_computed(const char *result)
{
    json_t *hot = report("hotspots %s", result);
    const json_t *thread;
    size_t i, computing = 0;

    assert_samples_valid(result);
    assert_near(of_function(hot, "compute", "total_s"), 0.35, 0.15);
    json_array_foreach (array_at(hot, "threads"), i, thread)
        computing += number_at(thread, "thread") == 1 && number_at(thread, "self_s") > 0.03;
    cr_assert_eq(computing, 2);
    cr_assert_eq(length_at(hot, "ranks"), 2);
    assert_near(of_function(report("hotspots --ranks 1 %s", result), "compute", "total_s"), 0.175,
                0.075);
}

Test(samples_together, give_one_valid_result_also_when_a_rank_is_killed)
{
    run_ok("mpicc " FLAGS " -fopenmp -I\"$SRC\" " PROGRAMS "/everything.c -o everything -lOpenCL");
    cr_assert_str_eq(run_ok(EVERYTHING "-o result ./everything"), "sum 1\n");
    assert_valid("result");
    assert_both_ranks_computed("result");

    json_t *summary = report("summary result");

    cr_assert(json_is_true(json_object_get(summary, "complete")));
    cr_assert_eq(calls_of(summary, "MPI_Allreduce"), 2);
    cr_assert_gt(of_function(summary, "MPI_Init_thread", "page-faults"), 0);
    cr_assert_geq(calls_of(summary, "pthread_mutex_lock"), 1);
    cr_assert_eq(length_at(report("omp result"), "regions"), 1);
    cr_assert_eq(number_at(gpu_row(report("gpu result"), "kernels", "spin"), "calls"), 2);
    cr_assert_geq(number_at(report("memory result"), "peak_bytes"), 3000000);
    assert_contains(run_ok("tprof io --top 0 result"), "data1");

    run_expecting(KILLED, EVERYTHING "-o killed ./everything kill");
    run_ok("tprof finish killed");
    assert_valid_partial("killed");
    assert_both_ranks_computed("killed");
}

Test(samples_together, the_list_says_when_opencl_has_no_platform)
{
    assert_lacks(run_ok("tracerun --list"), "OpenCL has no platform");
    assert_contains(run_ok("mkdir none && OCL_ICD_VENDORS=$PWD/none tracerun --list"),
                    "OpenCL has no platform");
}
