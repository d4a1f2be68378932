/* Tests what `tprof gpu` and the trace say about programs whose work is known. */
#include "test/gpu/opencl.h"

TestSuite(gpu_report, .init = choose_runtime);

static json_t *only_device(const json_t *gpu)
{
    cr_assert_eq(length_at(gpu, "devices"), 1);
    return json_array_get(json_object_get(gpu, "devices"), 0);
}

static void check_kernels(const json_t *gpu)
{
    const json_t *grid = gpu_row(gpu, "kernels", "grid"), *spin = gpu_row(gpu, "kernels", "spin");

    cr_assert_eq(number_at(grid, "calls"), 5);
    cr_assert_eq(number_at(grid, "work_items"), 5 * 64 * 32);
    cr_assert_str_eq(text_at(grid, "global_size"), "64x32");
    cr_assert_str_eq(text_at(grid, "local_size"), "8x4");
    cr_assert_eq(number_at(spin, "calls"), 3);
    cr_assert_eq(number_at(spin, "work_items"), 4 + 2 + 1);
    cr_assert_eq(number_at(spin, "shapes"), 3);
    cr_assert_eq(length_at(gpu, "sizes"), 4);
    cr_assert_str_eq(text_at(spin, "global_size"),
                     text_at(gpu_row(gpu, "sizes", "spin"), "global_size"));
}

static void check_memory(const json_t *gpu)
{
    assert_moved(gpu, "transfers", "to_device", 4, (1 << 20) + 128 + 512 + 10);
    assert_moved(gpu, "transfers", "to_host", 4, 65536 + 128 + 512 + 20);
    assert_moved(gpu, "other", "copy on device", 6, 1000 + 128 + 3 * 512 + 30);
    assert_moved(gpu, "other", "fill memory", 3, 700 + 512 + 40);
    assert_moved(gpu, "other", "map memory", 2, 900 + 512);
    assert_moved(gpu, "other", "unmap memory", 2, 900 + 512);
    assert_moved(gpu, "other", "migrate memory", 1, 3000);
    assert_moved(gpu, "other", "copy at creation", 2, 3000 + 512);
    cr_assert(json_is_null(json_object_get(gpu_row(gpu, "other", "copy at creation"), "time_s")));
}

/* The traced run comes first and has an empty cache, so the runtime compiles and links in it. */
Test(gpu_report, every_command_is_seen_without_profiling_or_events)
{
    build_program("work");

    struct outcome traced = run_expecting(3, "POCL_CACHE_DIR=$PWD/cache " TRACED "./work");
    struct outcome plain = run_expecting(3, "POCL_CACHE_DIR=$PWD/cache ./work");
    const json_t *gpu = report("gpu --by-size result");

    cr_assert_str_eq(traced.out, plain.out);
    assert_valid("result");
    check_kernels(gpu);
    check_memory(gpu);
    cr_assert_eq(number_at(only_device(gpu), "commands"), 8 + 22);
    cr_assert_eq(number_at(gpu, "unfinished") + number_at(gpu, "untimed"), 0);
    cr_assert_eq(number_at(gpu_row(gpu, "calls", "clEnqueueNDRangeKernel"), "calls"), 7);
    cr_assert_eq(calls_at(report("tree result"), ".application/clBuildProgram"), 1);
    /* Neither the adapter's own calls nor the runtime's threads, children and files appear. */
    cr_assert_null(find_row(gpu, "calls", "name", "clReleaseEvent"));

    const char *definitions = run_ok("otf2-print -G result/traces.otf2");

    cr_assert_eq(count_of(definitions, "Type: CPU_THREAD"), 1, "%s", definitions);
    /* The second queue takes over from the first. */
    cr_assert_eq(count_of(definitions, "Type: ACCELERATOR_STREAM"), 1);
    assert_lacks(definitions, "/cache/");
    assert_contains(run_ok("tprof gpu result"), "64x32");
    assert_contains(run_ok("tprof gpu --format csv --table transfers result"), "to_host,66196,4,");
}

/* Each kernel must lie between the entry of the call that submits it and the return of the wait. */
static void check_causes(void)
{
    const char *verdict = run_ok("otf2-print result/traces.otf2 | awk '"
                                 "/^ENTER.*\"clEnqueueNDRangeKernel\"/ { submitted++ }"
                                 "/^ENTER.*\"spin\"/ { wrong += ++begun > submitted }"
                                 "/^LEAVE.*\"spin\"/ { ended++ }"
                                 "/^LEAVE.*\"clWaitForEvents\"/ { wrong += ended != submitted }"
                                 "END { print ended, \"kernels,\", wrong, \"wrong\" }'");

    cr_assert_str_eq(verdict, "6 kernels, 0 wrong\n");
}

static void check_other_reports(double kernel_seconds)
{
    const json_t *snapshot = report("snapshot result");

    cr_assert_float_eq(number_at(json_object_get(snapshot, "gpu"), "kernel_s"), kernel_seconds,
                       1e-3 * kernel_seconds);
    assert_contains(run_ok("tprof snapshot result"), "1 thread,");
    cr_assert_eq(calls_of(report("summary result"), "spin"), 6);
    assert_contains(run_ok("tprof export --to perfetto -o out.json result && cat out.json"),
                    "Queue 1");
}

static void check_times(const char *clock)
{
    build_program("timed");

    const json_t *own = json_loads(run_ok("%s" TRACED "./timed", clock), 0, NULL);
    const json_t *gpu = report("gpu result"), *device = only_device(gpu);
    const json_t *read = gpu_row(gpu, "transfers", "to_host");
    /* An idle gap includes any correction of the offset between the device's clock and the host's.
     * That correction is large if the call that submits a kernel is preempted. */
    double slack = 1e-4 + number_at(gpu_row(gpu, "calls", "clEnqueueNDRangeKernel"), "time_s");

    assert_valid("result");
    cr_assert_float_eq(number_at(gpu_row(gpu, "kernels", "spin"), "time_s"),
                       number_at(own, "kernels"), 1e-3 * number_at(own, "kernels"));
    cr_assert_float_eq(number_at(read, "bytes_per_s") * number_at(own, "read"), 1 << 20, 1 << 12);
    cr_assert_float_eq(number_at(device, "idle_s"), number_at(own, "idle"), slack);
    cr_assert_float_eq(number_at(device, "busy_s"), number_at(own, "span") - number_at(own, "idle"),
                       slack);
    cr_assert_geq(number_at(device, "longest_idle_s"), 0.029);
    cr_assert_eq(number_at(device, "queues"), 2);
    check_causes();
    check_other_reports(number_at(own, "kernels"));
}

Test(gpu_report, times_are_the_devices_own_on_the_hosts_clock)
{
    check_times("");
}

Test(gpu_report, times_are_right_with_the_monotonic_clock)
{
    check_times("TPROF_CLOCK=monotonic ");
}

Test(gpu_report, commands_may_overlap_overtake_fail_and_come_from_any_thread)
{
    build_program("order");
    assert_same_run("./order", TRACED "./order");
    assert_valid("result");

    const json_t *gpu = report("gpu result");

    assert_moved(gpu, "other", "fill memory", 3003, 1323000);
    cr_assert_eq(number_at(gpu_row(gpu, "kernels", "native kernel"), "calls"), 2);
    cr_assert_eq(number_at(gpu, "untimed"), 1);
    assert_contains(run_ok("otf2-print -G result/traces.otf2"), "Name: \"Queue 0, lane 1\"");
    assert_contains(run_ok("tprof gpu result"), "they failed");
    /* The polling makes one entry in the trace, however long it went on. */
    cr_assert_eq(
        count_of(run_ok("otf2-print result/traces.otf2 | grep ^ENTER.*clGetEventInfo"), "\n"), 1);
}

Test(gpu_report, other_collectors_see_only_the_programs_threads)
{
    build_program("order");
    run_ok(TRACED "-c gpu,samples,locks --counters page-faults ./order");
    assert_valid("result");
    assert_moved(report("gpu result"), "other", "fill memory", 3003, 1323000);
    cr_assert_eq(count_of(run_ok("otf2-print -G result/traces.otf2"), "Type: CPU_THREAD"), 4);
}

Test(gpu_report, each_rank_has_its_device_and_a_pause_records_nothing)
{
    run_ok("mpicc \"$SRC/test/gpu/programs/ranks.c\" -o ranks -lOpenCL");
    run_ok("mpirun -n 2 " TRACED "./ranks");
    assert_valid_partial("result");

    const json_t *all = report("gpu result"), *second = report("gpu --ranks 1 result");

    assert_moved(all, "other", "fill memory", 2, 3000);
    cr_assert_eq(length_at(all, "devices"), 2);
    cr_assert_eq(number_at(gpu_row(all, "calls", "clGetPlatformIDs"), "calls"), 2);
    assert_moved(second, "other", "fill memory", 1, 2000);
    cr_assert_eq(number_at(only_device(second), "rank"), 1);
}
