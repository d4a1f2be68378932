/* Tests how programs find OpenCL and how they end, and that they cannot notice the tracing. */
#include "test/gpu/opencl.h"

TestSuite(gpu_life, .init = choose_runtime);

Test(gpu_life, the_program_gets_the_answers_of_an_untraced_run)
{
    build_program("curious");

    struct outcome traced = assert_same_run("./curious", TRACED "./curious");

    assert_contains(traced.out, "context destroyed 1");
    assert_valid("result");
    cr_assert_geq(number_at(gpu_row(report("gpu result"), "other", "fill memory"), "calls"), 7);
}

static void check_write(const char *command)
{
    const char *plain = run_ok("%s", command);

    cr_assert_str_eq(run_ok("rm -rf result; " TRACED "%s", command), plain);
    assert_valid("result");

    const json_t *gpu = report("gpu result");

    assert_moved(gpu, "transfers", "to_device", 1, 1234);
    cr_assert_eq(number_at(gpu_row(gpu, "calls", "clGetPlatformIDs"), "calls"), 1);
    cr_assert_eq(number_at(gpu_row(gpu, "calls", "clEnqueueWriteBuffer"), "calls"), 1);
}

static void build_late(void)
{
    run_ok("gcc \"$SRC/test/gpu/programs/late.c\" -o late -ldl");
}

Test(gpu_life, a_library_that_is_opened_late_is_seen)
{
    build_late();
    run_ok("gcc -shared -fPIC \"$SRC/test/gpu/programs/plugin.c\" -o plugin.so -lOpenCL");
    check_write("./late");
    check_write("./late ./plugin.so");
    check_write("./late ./plugin.so no-layers");
}

Test(gpu_life, a_loader_without_layers_and_a_script_are_no_obstacle)
{
    build_program("plugin");
    check_write("./plugin no-layers");
    check_write("bash -ec './plugin; true'");
}

Test(gpu_life, a_process_without_opencl_finds_none)
{
    build_late();
    run_ok("mkdir none");

    struct outcome traced =
        assert_same_run("OCL_ICD_VENDORS=none ./late", "OCL_ICD_VENDORS=none " TRACED "./late");

    cr_assert_str_eq(traced.out, "OpenCL is there: 0 0\nno platform\n");
    cr_assert_str_empty(traced.err);
    assert_contains(run_ok("tprof gpu result"), "No OpenCL call was recorded");
    cr_assert_eq(length_at(report("gpu result"), "kernels"), 0);
}

Test(gpu_life, an_exit_keeps_what_has_run_and_counts_the_rest)
{
    static const char *const ways[] = {"return", "_exit", "exec", "fork"};

    build_program("ending");
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        run_expecting(4, "rm -rf result; " TRACED "./ending %s", ways[i]);
        assert_valid("result");

        const json_t *gpu = report("gpu result");

        assert_moved(gpu, "other", "fill memory", 5, 500);
        cr_assert_eq(number_at(gpu, "unfinished"), 2, "%s", ways[i]);
    }
    assert_contains(run_ok("tprof gpu result"), "had not ended when the program did: 2");
    assert_contains(run_ok("tprof info result"), "Some commands of a device have no times");
}

/* The commands show in the running program's result before it is killed. */
Test(gpu_life, a_run_that_hangs_and_is_killed_keeps_what_has_run)
{
    build_program("ending");
    assert_contains(run_ok(TRACED
                           "./ending hang >pid &\n"
                           "until test -s pid; do sleep 0.1; done\n"
                           "for i in {1..300}; do\n"
                           "  sleep 0.1; table=$(tprof gpu --format csv --table other result)\n"
                           "  if [[ $table == *memory,500,* ]]; then break; fi\n"
                           "done\n"
                           "kill -KILL $!; expect_status 137 wait $!; echo \"$table\""),
                    "memory,500,");

    const json_t *gpu = report("gpu result");

    assert_valid_partial("result");
    assert_moved(gpu, "other", "fill memory", 5, 500);
    cr_assert(json_is_false(json_object_get(gpu, "complete")));
    cr_assert(json_is_null(json_object_get(gpu, "unfinished")));
}

Test(gpu_life, many_pending_queues_lose_no_command_and_show_no_reference)
{
    build_program("pending");
    assert_same_run("./pending", TRACED "./pending");
    assert_valid("result");
    assert_moved(report("gpu result"), "other", "fill memory", 301, 4 * 301);
}

Test(gpu_life, a_way_to_the_device_that_is_not_recorded_is_named)
{
    write_text("empty.c", "int unused;\n");
    write_text("other.c", "#define CL_TARGET_OPENCL_VERSION 300\n"
                          "#include <CL/cl.h>\n"
                          "int main(void) {\n"
                          "  cl_platform_id platform;\n"
                          "  clGetPlatformIDs(1, &platform, NULL);\n"
                          "  return !clGetExtensionFunctionAddressForPlatform(\n"
                          "      platform, \"clEnqueueCommandBufferKHR\");\n"
                          "}\n");
    run_ok("gcc -shared empty.c -o libcuda.so.1 && "
           "gcc other.c -o other -lOpenCL -Wl,--no-as-needed ./libcuda.so.1 && " TRACED "./other");
    assert_contains(run_ok("tprof info result"), "libcuda.so. Work");
    assert_contains(run_ok("tprof info result"), "clEnqueueCommandBufferKHR");
}
