/* Tests the worksharing constructs, critical sections and locks of OpenMP. */
#include "test/omp/common.h"

static json_t *check_constructs(const char *traced)
{
    json_t *summary, *omp;
    const char *locks;

    assert_same_run("./plain", traced);
    assert_valid("run");
    summary = report("summary run");
    omp = report("omp run");

    cr_assert_eq(sum_like(summary, "omp critical share@constructs.c:*", "calls"), 10);
    cr_assert_eq(sum_like(summary, "omp ordered body share@*", "calls"), 10);
    cr_assert_eq(sum_like(summary, "omp single share@*", "calls"), 1);
    assert_within_tenth(sum_like(summary, "omp single *", "inclusive_s"), told("single"));
    /* Neither the failed test nor the second setting of the nested lock gets a lock. */
    cr_assert_eq(sum_like(summary, "omp lock *", "calls"), 4);
    locks = run_ok("otf2-print run/traces.otf2 | grep '_LOCK .*OpenMP'");
    cr_assert_eq(count_of(locks, "THREAD_ACQUIRE_LOCK"), 10 + 10 + 2 + 4);
    cr_assert_eq(count_of(locks, "THREAD_RELEASE_LOCK"), 10 + 10 + 2 + 4);

    assert_within_tenth(number_at(row_like(omp, "locks", "omp lock contend@constructs.c:%d",
                                           marked_line("constructs.c", "lock")),
                                  "wait_s"),
                        told("lock"));
    assert_within_tenth(number_at(row_like(omp, "locks", "omp critical contend@*"), "wait_s"),
                        told("named"));
    cr_assert_geq(number_at(omp, "lock_wait_s"), 0.9 * (told("lock") + told("named")));
    return summary;
}

Test(omp_constructs, under_gcc)
{
    json_t *summary;

    build_plain("gcc", "constructs.c");
    build_wrapped("gcc", "constructs.c");
    summary = check_constructs("TPROF_DIR=run ./wrapped");
    cr_assert_eq(sum_like(summary, "omp loop share@*", "calls"), 2 * 2);
    cr_assert_eq(sum_like(summary, "omp sections share@*", "calls"), 2);
    cr_assert_eq(sum_like(summary, "omp barrier share@*", "calls"), 2 * 5);
    cr_assert_eq(calls_of(summary, "share"), 2);
}

Test(omp_constructs, under_clang)
{
    json_t *summary;

    build_plain("clang", "constructs.c");
    /* The idle workers of the runtime sleep on condition variables, which must not be recorded. */
    summary = check_constructs("KMP_BLOCKTIME=0 tracerun -c locks -o run ./plain");
    cr_assert_eq(sum_like(summary, "pthread_cond_*", "calls"), 0);
    cr_assert_eq(number_at(row_like(summary, "functions", "omp loop share@constructs.c:%d",
                                    marked_line("constructs.c", "loop")),
                           "calls"),
                 2);
    row_like(summary, "functions", "omp single share@constructs.c:%d",
             marked_line("constructs.c", "single"));
    cr_assert_eq(sum_like(summary, "omp sections share@*", "calls"), 2);
    cr_assert_eq(sum_like(summary, "omp master share@*", "calls"), 1);
    cr_assert_eq(sum_like(summary, "omp barrier share@*", "calls"), 2);
    cr_assert_eq(sum_like(summary, "omp implicit barrier share@*", "calls"), 2 * 4);
}

/* GCC's code does not report the end of a single construct. When tprof closes the construct, it
 * must not close a function that was entered later. */
Test(omp_constructs, a_single_without_barrier_ends_no_function)
{
    enter_test_folder();
    write_text("single.c", "#include <unistd.h>\n"
                           "void inner(void) { usleep(1); }\n"
                           "void later(void) {\n"
                           "#pragma omp barrier\n"
                           "  inner();\n"
                           "}\n"
                           "int main(void) {\n"
                           "#pragma omp parallel num_threads(2)\n"
                           "  {\n"
                           "#pragma omp single nowait\n"
                           "    usleep(1);\n"
                           "    later();\n"
                           "  }\n"
                           "}\n");
    run_ok("TPROF_CC=gcc tracecc -fopenmp single.c -o single && TPROF_DIR=run ./single");
    assert_valid("run");
    cr_assert_eq(number_at(row_like(report("summary run"), "functions", "later"), "subrs"), 4);
}

Test(omp_constructs, a_busy_lock_keeps_its_calls_and_waits_with_few_events)
{
    json_t *summary;

    build_plain("gcc", "busy_locks.c");
    assert_same_run("./plain", "tracerun -o run ./plain");
    assert_valid("run");
    summary = report("summary run");
    cr_assert_eq(sum_like(summary, "omp critical add@*", "calls"), 400000 + 2);
    cr_assert_eq(sum_like(summary, "omp lock main@*", "calls"), 200000);
    cr_assert_geq(sum_like(summary, "omp critical add@*", "exclusive_s"), 0.9 * told("waited"));
    cr_assert_lt(count_events("run", "THREAD_ACQUIRE_LOCK"), 300000);
    assert_contains(run_ok("tprof summary run | grep 'omp critical body'"), "[throttled]");

    run_ok("rm -r run; tracerun --throttle off -o run ./plain");
    cr_assert_eq(sum_like(report("summary run"), "omp critical body *", "calls"), 400000 + 2);
    run_ok("rm -r run");
}

/* libomp forgets the first thread's site whenever another thread leaves a critical section. */
Test(omp_constructs, no_site_is_lost_beside_a_busy_critical_section)
{
    build_plain("clang", "busy_locks.c");
    run_ok("tracerun -o run ./plain");
    cr_assert_eq(sum_like(report("summary run"), "omp critical add@*", "calls"), 400000 + 2);
    run_ok("rm -r run");
}

Test(omp_constructs, spinning_for_a_lock_is_sampled_as_the_programs_time)
{
    build_plain("gcc", "busy_locks.c");
    run_ok("OMP_WAIT_POLICY=active tracerun -c samples -o run ./plain");
    assert_contains(run_ok("tprof hotspots run --open-libraries --top 0"), "tprof_mutex_wait");
}

static void assert_doacross_wait(const char *command)
{
    run_ok("rm -rf run; %s", command);
    assert_valid("run");
    cr_assert_gt(number_at(report("omp run"), "lock_wait_s"), 0.2, "%s", command);
    cr_assert_lt(number_at(report("omp run"), "lock_wait_s"),
                 number_at(report("info run"), "elapsed_s"));
}

/* The second thread waits for the first, which sleeps for 0.3 s once both have begun. */
Test(omp_constructs, the_wait_of_a_doacross_loop_is_no_work)
{
    write_text("loop.c", "#include <unistd.h>\n"
                         "int main(void) {\n"
                         "#pragma omp parallel num_threads(2)\n"
                         "{\n"
                         "#pragma omp barrier\n"
                         "#pragma omp for ordered(1)\n"
                         "  for (int i = 0; i < 2; i++) {\n"
                         "#pragma omp ordered depend(sink : i - 1)\n"
                         "    usleep(i == 0 ? 300000 : 0);\n"
                         "#pragma omp ordered depend(source)\n"
                         "  }\n"
                         "}}\n");
    run_ok("clang -fopenmp loop.c -o plain; TPROF_CC=clang tracecc -fopenmp loop.c -o wrapped\n"
           "TPROF_CC=clang tracecc -fopenmp -fPIC -shared loop.c -o plugin.so");
    assert_doacross_wait("tracerun -o run ./plain");
    assert_doacross_wait("TPROF_DIR=run ./wrapped");
    assert_doacross_wait(
        "tracerun -o run python3 -c 'import ctypes; ctypes.CDLL(\"./plugin.so\").main()'");
}

/* The second thread is the first to wait, while the first is inside dlopen. */
Test(omp_constructs, a_plugin_with_a_doacross_loop_is_loaded_and_unloaded_as_before)
{
    write_text("plugin.c", "#include <stdio.h>\n#include <unistd.h>\n"
                           "static int loads;\n"
                           "__attribute__((constructor)) static void start(void) {\n"
                           "#pragma omp parallel for ordered(1) num_threads(2)\n"
                           "  for (int i = 0; i < 2; i++) {\n"
                           "    usleep(i == 0 ? 50000 : 0);\n"
                           "#pragma omp ordered depend(sink : i - 1)\n"
                           "#pragma omp ordered depend(source)\n"
                           "  }\n"
                           "  printf(\"%d\\n\", ++loads);\n"
                           "}\n");
    write_text("host.c", "#include <dlfcn.h>\n"
                         "int main(void) {\n"
                         "  dlopen(\"libomp.so.5\", RTLD_NOW);\n"
                         "  for (int i = 0; i < 2; i++)\n"
                         "    dlclose(dlopen(\"./plugin.so\", RTLD_NOW));\n"
                         "}\n");
    run_ok("clang -fopenmp -fPIC -shared plugin.c -o plugin.so; gcc host.c -o host");
    cr_assert_str_eq(run_ok("./host"), "1\n1\n");
    cr_assert_str_eq(run_ok("timeout -s KILL 60 tracerun -o run ./host"), "1\n1\n");
}
