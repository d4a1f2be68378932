/* Tests who is sampled without asking, and that the others do not pay for it. */
#include "test/harmless/scenes.h"

TestSuite(by_default, .init = build_scenes);

Test(by_default, a_serial_program_is_sampled_unless_that_is_refused)
{
    assert_unchanged("./scenes compute 0.1");
    assert_sampled(0.1);
    run_ok("rm -r result; " TRACED
           "-c -samples ./scenes compute 0.1; test ! -e result/samples.otf2");
}

Test(by_default, a_program_built_with_tracecc_is_sampled_only_under_tracerun)
{
    run_ok("tracecc" BUILD_SCENES "; TPROF_DIR=direct ./scenes compute 0.1\n"
           "test -e direct/traces.otf2; test ! -e direct/samples.otf2");
    run_ok(TRACED "./scenes compute 0.1");
    assert_sampled(0.1);
}

Test(by_default, a_script_adds_no_process_and_its_program_is_sampled)
{
    write_text("job",
               "for ((i = 0; i < 2000; i++)); do :; done; /bin/true; ./scenes compute 0.5; :");
    run_ok(TRACED "bash -e job; tracerun -q -o plain -c -samples bash -e job");
    assert_sampled(0.4);
    cr_assert_eq(length_at(report("info result"), "ranks"),
                 length_at(report("info plain"), "ranks"));
}

/* Returns how many calls of `names` the command makes under tracerun. */
static double system_calls(const char *names, const char *command)
{
    return number_in(
        run_ok("rm -rf result; strace -f --seccomp-bpf -o calls -e signal=none -e trace=%s " TRACED
               "%s >/dev/null; grep -c '^[0-9]* *[a-z_0-9]*(' calls",
               names, command));
}

Test(by_default, a_helper_gets_neither_a_perf_event_nor_files)
{
    static const char *const costly = "perf_event_open,mkdirat,fallocate";

    cr_assert_leq(system_calls(costly, "sh -ec 'for i in 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 "
                                       "18 19 20; do /bin/true; done'"),
                  system_calls(costly, "sh -ec '/bin/true; :'") + 5);
}

Test(by_default, a_brief_thread_gets_no_perf_event_or_new_stack)
{
    static const char *const costly = "perf_event_open,mprotect";

    cr_assert_lt(system_calls(costly, "./scenes many_threads 300"),
                 system_calls(costly, "./scenes many_threads 100") + 100);
    run_ok("rm -r result; " TRACED "./scenes many_threads 300");
    assert_sampled(0.1);
}

/* With this personality, the kernel gives an old version, whose timers tprof does not trust. */
Test(by_default, an_old_kernel_needs_perf_events)
{
    run_ok("gcc -D_GNU_SOURCE \"$SRC/test/samples/programs/forbid_perf.c\" -o forbid_perf");
    cr_assert_str_empty(
        run_expecting(0, "setarch --uname-2.6 ./forbid_perf " TRACED "./scenes compute 0.05").err);
    assert_stood_back("may interrupt system calls");
    run_ok("rm -r result; setarch --uname-2.6 " TRACED "sh -ec './scenes compute 0.7; :'");
    /* Perf drops an alarm that falls in the kernel, and the next comes 0.1 s later. */
    assert_sampled(0.2);
}

Test(by_default, an_installation_without_the_sampler_says_nothing)
{
    run_ok("cp -a \"$(dirname \"$(command -v tracerun)\")/..\" copy\n"
           "rm \"$(find copy -name libtrace-samples.so)\"");
    cr_assert_str_empty(run_expecting(0, "copy/bin/" TRACED "./scenes compute 0.01").err);
    assert_valid("result");
    assert_contains(run_expecting(2, "copy/bin/" TRACED "-c samples ./scenes compute 0.01").err,
                    "built without it");
}

Test(by_default, the_sleeps_of_a_threaded_program_take_no_descriptor)
{
    static const char *const COUNT = "grep -vc '\"/proc/[0-9]' calls"; /* not the watcher's */

    system_calls("openat", "./scenes many_threads 0");

    double usual = number_in(run_ok("%s", COUNT));

    system_calls("openat", "./scenes sleeping_thread");
    cr_assert_lt(number_in(run_ok("%s", COUNT)), usual + 20);
}

Test(by_default, a_library_keeps_its_own_symbols_with_names_of_the_c_library)
{
    run_ok("gcc -w -fno-builtin -DLIBRARY -shared -fPIC " PROGRAMS "/own_names.c -o libown.so\n"
           "gcc -w -fno-builtin " PROGRAMS "/own_names.c -o own -L. -lown -Wl,-rpath,$PWD");
    cr_assert_str_eq(assert_unchanged("./own"), "721 3 6\n");
}
