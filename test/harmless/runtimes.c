/* Tests runtimes and tools that have signals, stacks or the whole machine in their own hands. */
#include "test/harmless/scenes.h"

Test(runtimes, go_preempts_its_goroutines)
{
    run_ok("GOCACHE=$PWD/cache CGO_ENABLED=1 go build " PROGRAMS "/preempted.go");
    cr_assert_str_eq(run_expecting(0, TRACED "./preempted").err, "answer 42\n");
    assert_stood_back("Go's runtime uses SIGURG");
}

Test(runtimes, a_jvm_handles_its_faults_and_is_sampled)
{
    run_ok("java -m jdk.compiler/com.sun.tools.javac.Main -d . " PROGRAMS "/Faults.java");

    struct outcome outcome = assert_same_run_expecting(3, "java Faults", TRACED "java Faults");

    cr_assert_eq(count_of(outcome.out, "20 overflows, 1000 nulls"), 2);
    cr_assert_str_empty(outcome.err, "%s", outcome.err);
    cr_assert_gt(number_at(report("hotspots result"), "sampled_s"), 0.05);
}

Test(runtimes, valgrind_has_nothing_to_say)
{
    build_scenes();
    assert_unchanged("valgrind -q --error-exitcode=9 ./scenes compute 0.05");
    assert_stood_back("runs under Valgrind");
}

#define GDB "gdb -q -nx -batch -iex 'set debuginfod enabled off' "

Test(runtimes, gdb_stops_only_where_it_is_told)
{
    build_scenes();

    const char *out = run_ok(TRACED GDB "-ex 'break work' -ex run -ex finish -ex continue "
                                        "--args ./scenes compute 0.4 2>&1");

    assert_contains(out, "Breakpoint 1, work");
    assert_contains(out, "exited normally");
    assert_lacks(out, "SIGURG");
    cr_assert_gt(sampled_work(), 0.1);
}

Test(runtimes, an_attached_gdb_is_not_stopped_by_samples)
{
    build_scenes();

    const char *out = run_ok(TRACED "./scenes await_debugger >ready & program=$!\n"
                                    "until [ -s ready ]; do sleep 0.05; done\n" GDB
                                    "-p $program -ex 'set var is_done = 1' -ex continue 2>&1\n"
                                    "wait $program");

    assert_contains(out, "exited normally");
    assert_lacks(out, "SIGURG");
    assert_sampled(0.1);
}

Test(runtimes, sanitized_programs_stay_quiet)
{
    static const char *const builds[] = {"gcc -fsanitize=address", "gcc -fsanitize=thread",
                                         "clang -fsanitize=address", "clang -fsanitize=thread"};

    for (int i = 0; i < 4; i++) {
        run_ok("%s" BUILD_SCENES, builds[i]);
        assert_unchanged("./scenes many_threads 3");
        assert_stood_back("built with a sanitizer");
    }
}

Test(runtimes, addresssanitizer_is_sampled_on_request)
{
    run_ok("gcc -fsanitize=address" BUILD_SCENES);
    assert_unchanged("env TPROF_COLLECT=samples ./scenes many_threads 3");
    assert_sampled(0.1);
}
