/* Tests the swap: tprof runs GCC's programs on libomp in place of libgomp where that is safe, and
 * elsewhere says why it does not. */
#include "test/omp/common.h"

#include <stdio.h>
#include <string.h>

static void assert_swapped(void)
{
    cr_assert_gt(length_at(report("omp run"), "regions"), 0);
    assert_contains(run_ok("tprof info run"), "libomp instead");
}

/* The program has kept libgomp. The OpenMP figures must then be unknown, not zero, and both reports
 * must give the reason. */
static void assert_kept(const char *reason)
{
    json_t *omp = report("omp run");

    assert_valid("run");
    cr_assert_eq(length_at(omp, "regions"), 0);
    cr_assert(json_is_null(json_object_get(omp, "imbalance_s")));
    cr_assert(json_is_null(json_object_get(omp, "serial_s")));
    assert_contains(json_dumps(json_object_get(omp, "notes"), 0), reason);
    assert_contains(json_dumps(report("info run"), 0), reason);
}

/* Runs both commands with `setting` in front. They must end with `status` and print the same, on
 * standard error too. */
static void compare_expecting(int status, const char *setting, const char *plain,
                              const char *traced)
{
    char first[400], second[400];

    snprintf(first, sizeof first, "%s %s 2>&1", setting, plain);
    snprintf(second, sizeof second, "rm -rf run; export TPROF_QUIET=1 TPROF_DIR=run; %s %s 2>&1",
             setting, traced);
    assert_same_run_expecting(status, first, second);
}

static void compare(const char *setting, const char *plain, const char *traced)
{
    compare_expecting(0, setting, plain, traced);
}

/* same.cc returns the length of the line that its constructor printed. */
#define SAME_STATUS 12

Test(omp_swap, the_program_sees_no_difference)
{
    static const char *const settings[] = {
        "",
        "LD_PRELOAD=libm.so.6 OMP_NUM_THREADS=3,2 OMP_SCHEDULE=static OMP_NESTED=true",
        "OMP_PROC_BIND=true OMP_DISPLAY_ENV=true OMP_STACKSIZE=20M",
        "OMP_PLACES=threads OMP_PROC_BIND=spread OMP_SCHEDULE=guided,4 GOMP_SPINCOUNT=1k",
        "ulimit -s 200000; KMP_AFFINITY=verbose,compact OMP_NUM_THREADS=many",
        "taskset -c $(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)",
    };

    run_ok(
        "mkdir one other && g++ -O1 -fopenmp -c " PROGRAMS "/same.cc && "
        "g++ -fopenmp same.o -o one/same && TPROF_CXX=g++ tracecxx -fopenmp same.o -o other/same");
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        compare_expecting(SAME_STATUS, settings[i], "env -C one ./same 'a b' ''",
                          "env -C other TPROF_DIR=../run ./same 'a b' ''");
        assert_swapped();
    }
    compare_expecting(SAME_STATUS, "PATH=$PWD/one:$PATH", "same", "tracerun same");
    assert_swapped();
}

Test(omp_swap, needs_not_be_the_library_that_starts_first)
{
    run_ok("gcc -shared -fPIC " PROGRAMS "/first.c -Wl,-z,initfirst -o libfirst.so\n"
           "gcc -shared -fPIC " PROGRAMS "/first.c -o libsecond.so");
#define WITH_LIBRARIES "gcc -Wl,--no-as-needed -L. -lfirst -lsecond -Wl,-rpath,."
    build_plain(WITH_LIBRARIES, "unsafe.c");
    build_wrapped(WITH_LIBRARIES, "unsafe.c");
    cr_assert_eq(count_of(run_ok("./plain"), "library\n"), 2);
    compare("", "./plain", "tracerun ./plain");
    assert_swapped();
    compare("", "./plain", "./wrapped");
    assert_swapped();

    /* gprof's start-up code hides that of the libraries from tprof. */
    build_plain(WITH_LIBRARIES " -pg", "unsafe.c");
    compare("", "./plain", "tracerun ./plain");
    assert_kept("other code had run");
}

Test(omp_swap, never_restarts_a_program_that_loads_tprof_later)
{
    run_ok("gcc -shared -fPIC " PROGRAMS "/first.c -Wl,-z,initfirst -o libfirst.so\n"
           "TPROF_CC=gcc tracecc -fopenmp -DLIBRARY -shared -fPIC " PROGRAMS "/unsafe.c "
           "-Wl,--no-as-needed -L. -lfirst -Wl,-rpath,$PWD -o plugin.so");
    write_text("host.c", "#include <dlfcn.h>\n"
                         "#include <unistd.h>\n"
                         "int main(void) {\n"
                         "  write(1, \"host\\n\", 5);\n"
                         "  return !dlopen(\"./plugin.so\", RTLD_NOW | RTLD_GLOBAL);\n"
                         "}\n");
    cr_assert_str_eq(run_ok("gcc host.c -o host; TPROF_OMP_SWAP=force ./host"), "host\nlibrary\n");
}

Test(omp_swap, leaves_no_file_behind_a_killed_run)
{
    const char *pid;

    build_plain("gcc", "parked.c");
    pid = run_ok("tracerun -o run ./plain kill & expect_status 137 wait $!; printf %%s $!");
    assert_swapped();
    cr_assert_str_empty(
        run_ok("find /dev/shm/ -maxdepth 1 -name '__KMP_REGISTERED_LIB_%s_*'", pid));
}

Test(omp_swap, the_runtime_serves_until_the_end)
{
    run_ok("gcc -fopenmp -DLIBRARY -shared -fPIC " PROGRAMS "/late.c -o liblate.so");
    build_plain("gcc -Wl,--no-as-needed -L. -llate -Wl,-rpath,$PWD", "late.c");
    compare_expecting(5, "OMP_WAIT_POLICY=passive", "./plain", "tracerun ./plain");
    assert_swapped();
    assert_valid_partial("run");
}

static void check_unsafe(const char *compiler, const char *reason)
{
    build_plain(compiler, "unsafe.c");
    compare("", "./plain", "tracerun ./plain");
    assert_kept(reason);
}

Test(omp_swap, keeps_libgomp_for_what_libomp_lacks)
{
    check_unsafe("gcc -DTARGET", "which libomp lacks");
    check_unsafe("gcc -DDETACH", "omp_fulfill_event@OMP_5.0.1");
}

Test(omp_swap, keeps_libgomp_for_what_libomp_gets_wrong)
{
    check_unsafe("gcc -DSCAN", "scan");
    build_plain("gcc", "unsafe.c");
    compare("OMP_CANCELLATION=' True'", "./plain", "tracerun ./plain");
    assert_kept("libomp cancels differently");
}

/* libgomp is the judge of what tprof's own loops, taskloops and locks must compute. */
Test(omp_swap, serves_loops_and_locks_as_libgomp_does)
{
    run_ok("g++ -fopenmp " PROGRAMS "/served.cc -o plain");
    compare("OMP_WAIT_POLICY=passive", "./plain", "tracerun ./plain");
    assert_swapped();
    assert_valid("run");
    compare("GOMP_SPINCOUNT=2000", "./plain", "tracerun ./plain");
}

/* This program crashes with libomp 14's own wait for dependences. */
Test(omp_swap, waits_for_dependences_as_libgomp_does)
{
    run_ok("gcc -O1 -fopenmp " PROGRAMS "/dependences.c -o plain");
    for (int round = 0; round < 4; round++)
        compare("", "./plain", "tracerun ./plain");
    assert_swapped();
    cr_assert_eq(sum_like(report("summary run"), "omp task create *", "calls"),
                 2 * 60000 + 4 * 6000);
    cr_assert_eq(sum_like(report("summary run"), "omp taskgroup*", "calls"), 0);
}

/* This program crashes if libomp frees the state of a thread that has made tasks. */
Test(omp_swap, outlives_the_threads_that_fork)
{
    build_plain("gcc", "forkers.c");
    compare("OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive OMP_PROC_BIND=true", "./plain 3",
            "tracerun ./plain 3");
    compare("OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive", "./plain 20", "tracerun ./plain 20");
    assert_swapped();
    assert_valid("run");
    cr_assert_eq(sum_like(report("summary run"), "omp task create hand_out_tasks*", "calls"),
                 2 * (3 * 20 + 1));
}

Test(omp_swap, ends_with_the_programs_last_thread)
{
    build_plain("gcc", "main_leaves.c");
    compare("OMP_WAIT_POLICY=passive", "./plain", "tracerun ./plain");
    assert_swapped();
    assert_valid("run");
    cr_assert(flag_at(report("info run"), "complete"));
}

Test(omp_swap, checks_the_libraries_too)
{
    run_ok("gcc -fopenmp -DTARGET -DLIBRARY -shared -fPIC " PROGRAMS "/unsafe.c -o libteams.so");
    check_unsafe("gcc -Wl,--no-as-needed -L. -lteams -Wl,-rpath,$PWD", "libteams.so uses");
}

Test(omp_swap, leaves_alone_what_loads_libraries_later)
{
    run_ok("gcc -fopenmp -DTARGET -DLIBRARY -shared -fPIC " PROGRAMS "/unsafe.c -o plugin.so");
    check_unsafe("gcc -DHOST", "may load more libraries");
    assert_contains(run_expecting(0, "rm -rf run; tracerun --omp-swap force -o run ./plain").err,
                    "too late to be checked");
    assert_swapped();

    write_text("host.c",
               "#include <dlfcn.h>\n"
               "int main(void) {\n"
               "  return ((int (*)(void))dlsym(dlopen(\"./plugin.so\", 2), \"compute\"))();\n"
               "}\n");
    run_ok("gcc host.c -o host");
    /* The host returns the plugin's sum, of two threads and ten iterations. */
    compare_expecting(2 + 10, "", "./host", "tracerun ./host");
    assert_kept("as interpreters do");
}

Test(omp_swap, can_be_turned_off)
{
    build_plain("gcc", "unsafe.c");
    build_wrapped("gcc", "unsafe.c");
    compare("", "./plain", "tracerun --omp-swap off ./plain");
    assert_kept("(TPROF_OMP_SWAP) is off");
    compare("TPROF_OMP_SWAP=off OMP_THREAD_LIMIT=1", "./plain", "./wrapped");
    assert_kept("(TPROF_OMP_SWAP) is off");
    compare("", "./plain", "tracerun -c -openmp ./plain");
    assert_kept("left out with --collect");
    compare("OMP_TOOL=disabled", "./plain", "./wrapped");
    assert_kept("OMP_TOOL");
    build_plain("clang", "unsafe.c");
    compare("OMP_TOOL=disabled", "./plain", "tracerun ./plain");
    assert_kept("OMP_TOOL");
}

Test(omp_swap, is_decided_at_every_exec)
{
    json_t *omp;

    enter_test_folder();
    write_text("first.c", "#include <unistd.h>\n"
                          "int main(void) {\n"
                          "#pragma omp parallel num_threads(2)\n"
                          "  getpid();\n"
                          "  execl(\"./plain\", \"plain\", NULL);\n"
                          "}\n");
    build_plain("gcc -DTARGET", "unsafe.c");
    run_ok("gcc -fopenmp first.c -o first");
    compare("", "sh -ec './plain; ./first'", "tracerun sh -ec './plain; ./first'");
    assert_valid("run");
    omp = report("omp run");
    cr_assert_eq(number_at(row_like(omp, "regions", "*"), "calls"), 1);
    assert_contains(json_dumps(json_object_get(omp, "notes"), 0), "which libomp lacks");
}

Test(omp_swap, works_from_a_folder_with_a_space)
{
    build_plain("gcc", "unsafe.c");
    run_ok("cp -a '" TEST_BIN_DIR "/..' 'my tools'");
    compare("", "./plain", "'my tools/bin/tracerun' ./plain");
    assert_swapped();
    run_ok("TPROF_CC=gcc 'my tools/bin/tracecc' -fopenmp " PROGRAMS "/unsafe.c -o wrapped");
    compare("", "./plain", "./wrapped");
    assert_swapped();
    run_ok("rm -r 'my tools'");
}

Test(omp_swap, spares_a_sanitized_program)
{
    build_plain("gcc -fsanitize=address", "unsafe.c");
    build_wrapped("gcc -fsanitize=address", "unsafe.c");
    compare("", "./plain", "./wrapped");
    assert_kept("it has a sanitizer");
    build_wrapped("gcc -fsanitize=address -static-libasan", "unsafe.c");
    compare("", "./plain", "./wrapped");
    assert_kept("it has a sanitizer");
}
