/* Tests the totals of devices. */
#include "common/format/devices.h"
#include "test/gpu/opencl.h"
#include "test/long/long.h"

TestSuite(long_gpu, .init = choose_runtime);

static void build_commands(void)
{
    run_ok("gcc " LONG_PROGRAMS "/commands.c -o commands -lOpenCL");
}

static void assert_steps(const json_t *gpu, int steps)
{
    assert_number(gpu_row(gpu, "kernels", "spin"), "calls", steps);
    assert_number(gpu_row(gpu, "kernels", "grid"), "work_items", 128 * steps);
    assert_moved(gpu, "transfers", "to_device", steps, 100 * steps);
    assert_moved(gpu, "transfers", "to_host", steps, 50 * steps);
    assert_moved(gpu, "other", "copy at creation", steps, 100 * steps);
    assert_number(gpu, "devices.0.commands", 4 * steps);
}

Test(long_gpu, totals_give_the_figures_of_all_events_after_a_kill)
{
    build_commands();
    record_both_ways(KILLED, 50000, "tracerun -q -c gpu ./commands one 300 kill");
    assert_steps(assert_same_figures("gpu --by-size"), 300);
    assert_valid_partial("summed");
}

Test(long_gpu, queues_that_overlap_are_busy_only_once)
{
    build_commands();
    record_both_ways(0, 50000, "tracerun -q -c gpu ./commands two 300");

    json_t *whole = report("gpu whole"), *summed = report("gpu summed");

    assert_steps(summed, 300);
    assert_number(summed, "devices.0.queues", 2);
    /* That happens if a queue's command fell into the longest gap after that had been noted. */
    if (json_object_del(summed, "estimated") == 0) {
        cr_assert_geq(number_at(summed, "devices.0.longest_idle_s"),
                      number_at(whole, "devices.0.longest_idle_s"));
        json_object_del(value_at(whole, "devices.0"), "longest_idle_s");
        json_object_del(value_at(summed, "devices.0"), "longest_idle_s");
    }
    assert_same_json(whole, summed);
}

Test(long_gpu, a_run_that_the_recorder_cuts_is_exact_with_a_new_queue_at_every_step)
{
    build_commands();
    run_ok("TPROF_DETAIL=128K " TRACED "./commands new 2600");

    const json_t *gpu = report("gpu result");

    assert_steps(gpu, 2600);
    assert_number(gpu_row(gpu, "kernels", "spin"), "shapes", 3);
    assert_number(gpu, "devices.0.queues", 1);
    assert_valid_partial("result");
}

Test(long_gpu, work_sizes_past_the_limit_count_as_one)
{
    const int steps = DEVICE_MAX_SIZES + 100;

    build_commands();
    record_both_ways(0, 0, "tracerun -q -c gpu ./commands sizes %d", steps);

    const json_t *spin = gpu_row(report("gpu summed"), "kernels", "spin");

    assert_number(spin, "calls", steps);
    assert_number(spin, "work_items", steps * (steps + 1.0) / 2);
    assert_number(spin, "shapes", DEVICE_MAX_SIZES + 1);
    assert_contains(run_ok("tprof gpu summed"), "work sizes apart");
}
