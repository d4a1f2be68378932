/* Tests that the recorder leaves the program's timers, stacks, limits and sanitizers as they are.
 */
#include "test/record/toolchains.h"

#include <signal.h>

#define CALLS 40000

/* The converter starts half a second late, which is after the timers of `leaves-timers`. */
#define SLOW_CONVERTER "strace -f -o calls -e trace=execve -e inject=execve:delay_exit=500000"

Test(harmless, timers_that_outlast_main_change_no_status)
{
    build(toolchains, "delicate");
    assert_same_run("plain/delicate leaves-timers",
                    "TPROF_DIR=result " SLOW_CONVERTER " ./delicate leaves-timers");
    run_ok("test -f result/traces.otf2");
}

Test(harmless, a_request_to_end_stops_the_conversion_and_loses_nothing)
{
    build(toolchains, "life");
    run_ok("TPROF_DIR=result " SLOW_CONVERTER " ./life ends exit & job=$!\n"
           "until grep -qs tprof-convert calls; do sleep 0.01; done\n"
           "kill -TERM $(pgrep -P $job -x life); expect_status 5 wait $job\n"
           "test ! -e result/traces.otf2");
    cr_assert_eq(calls_of(report("summary result"), "a"), 20000);
    cr_assert(is_complete(report("info result")));
}

Test(harmless, the_first_events_and_flushes_take_little_of_the_stack)
{
    build(toolchains, "delicate");

    /* Binding at the start keeps the loader's own need out of the figure. */
    const char *bytes = run_ok("LD_BIND_NOW=1 TPROF_THROTTLE=off TPROF_DIR=result"
                               " ./delicate measures-its-stack");

    cr_assert_lt(number_in(bytes), 1024, "they take %s", bytes);
    cr_assert_eq(calls_of(report("summary result"), "a"), CALLS);
}

Test(harmless, recording_goes_on_when_the_program_has_used_up_its_descriptors)
{
    struct outcome outcome = trace(toolchains, "delicate", "uses-up-descriptors");

    run_ok("test -f result/traces.otf2");
    cr_assert_eq(count_of(outcome.err, "\n"), 1, "%s", outcome.err);
    cr_assert_eq(calls_of(report("summary result"), "a"), 2 * CALLS);
    cr_assert(is_complete(report("info result")));
    cr_assert_gt(number_at(report("info result"), "ranks.0.peak_rss_bytes"), 0);
}

Test(harmless, no_limit_on_a_files_size_raises_a_signal)
{
    run_ok("for size in 0 1 20 700 5000 70000; do\n"
           "  prlimit --fsize=$size tracerun -o result$size cat /etc/passwd 2>&1 | cat >out\n"
           "  grep -q ^root: out\n"
           "done; test ! -e result0");
}

Test(harmless, threads_that_start_together_do_not_poll)
{
    build(toolchains, "delicate");

    const char *sleeps = run_ok("TPROF_DIR=result ./delicate starts-many-threads");

    cr_assert_lt(number_in(sleeps), 150 * 20, "150 threads slept %s times", sleeps);
    cr_assert_eq(calls_of(report("summary result"), "b"), 150);
}

Test(harmless, the_program_finds_no_thread_child_or_signal_of_the_watcher)
{
    build(toolchains, "delicate");
    assert_contains(run_ok("plain/delicate prepares - plain/delicate looks-for-company"),
                    "1 threads, SIGCHLD 0, a child 0");
    assert_same_run("plain/delicate prepares - plain/delicate looks-for-company",
                    "plain/delicate prepares - ./delicate looks-for-company");
    assert_same_run("plain/delicate prepares reaper plain/delicate looks-for-company",
                    "plain/delicate prepares reaper ./delicate looks-for-company");
}

Test(harmless, a_program_that_adopts_orphans_finds_only_its_own_children)
{
    static const char *const starters[] = {"plain/delicate prepares reaper",
                                           "unshare -rpf --mount-proc"};

    build(toolchains, "delicate");
    for (size_t i = 0; i < 2; i++) {
        assert_contains(run_ok("timeout 20 %s ./delicate counts-children", starters[i]),
                        "3 children");
        /* The shell passes its children on to the program that replaces it. */
        assert_contains(run_ok("timeout 20 %s tracerun sh -ec 'cat /etc/passwd >copy;"
                               " exec plain/delicate counts-children'",
                               starters[i]),
                        "3 children");
    }
}

Test(harmless, the_programs_first_child_is_the_first_of_its_new_namespace)
{
    cr_assert_eq(number_in(run_ok("unshare -rp tracerun sh -ec 'sh -c \"echo \\$\\$\"; true'")), 1);
}

/* The inner namespace sees the outer one's /proc, where the small ids are those of the sleepers. */
Test(harmless, a_proc_of_another_namespace_misleads_nobody)
{
    run_ok("echo precious >input; cat >inner.sh <<'EOF'\n"
           "read line <input; cat input >copy; tprof summary result >profile\n"
           "test -d result/traces.spool\n"
           "EOF\n"
           "unshare -rpf --mount-proc bash -ec 'for i in {1..9}; do sleep 60 <input & done\n"
           "  sleep 0.05; unshare -pf sh -ec \"tracerun -o result sh -e inner.sh; true\"'");
    assert_contains(run_ok("cat input"), "precious");
    cr_assert(is_complete(report("info result")));
}

Test(harmless, exit_handlers_get_their_signals_when_the_recorder_is_loaded_late)
{
    build(toolchains, "delicate");
    run_ok("echo 'void f(void) {}' >late.c; TPROF_CC=gcc tracecc -shared -fPIC late.c -o late.so");
    assert_contains(run_ok("TPROF_DIR=result plain/delicate loads-a-library-last ./late.so"),
                    "caught");
    run_ok("test -f result/traces.otf2");
}

/* The shell's helper has no files, and its output is first written by exit. */
Test(harmless, the_last_output_into_a_closed_pipe_raises_its_signal)
{
    write_text("print.c", "#include <stdio.h>\n#include <unistd.h>\n"
                          "int main(void) { int ends[2]; pipe(ends); close(ends[0]);\n"
                          "  dup2(ends[1], 1); printf(\"%d\", 1); }\n");
    run_ok("gcc -w print.c -o print");
    run_expecting(128 + SIGPIPE, "env --default-signal tracerun -c -io sh -c './print; exit'");
}

/* Clang 14's ThreadSanitizer cannot place its memory unless address randomisation is off. */
Test(harmless, thread_sanitizer_finds_the_programs_races_and_no_others)
{
    static const char *const compilers[] = {"gcc", "clang"};

    for (size_t i = 0; i < 2; i++) {
        run_ok("rm -rf result*; %s -O1 -g -fsanitize=thread " PROGRAMS "/locked.c -o locked",
               compilers[i]);

        struct outcome clean = assert_same_run_expecting(
            7, "setarch -R ./locked", "setarch -R tracerun -q -o result ./locked");
        struct outcome racy = run_expecting(66, "setarch -R tracerun -q -o result2 ./locked race");

        cr_assert_str_eq(clean.err, "");
        cr_assert_eq(calls_of(report("summary result"), "pthread_join"), 8);
        cr_assert_eq(count_of(racy.err, "WARNING: ThreadSanitizer"), 1, "%s", racy.err);
        assert_contains(racy.err, "global 'racy'");
    }
}

Test(harmless, threads_have_the_names_that_the_program_gave_them)
{
    trace(toolchains, "delicate", "names-threads");
    assert_valid("result");

    const json_t *info = report("info result");

    cr_assert_str_eq(text_at(info, "threads.0.name"), "Main thread");
    cr_assert_str_eq(text_at(info, "threads.1.name"), "reader");
    cr_assert_str_eq(text_at(info, "threads.2.name"), "by its maker");
    cr_assert_str_eq(text_at(info, "threads.3.name"), "Thread 3");
    cr_assert_str_eq(text_at(info, "threads.4.name"), "by prctl");
    assert_contains(run_ok("tprof summary --by-thread result"), "by its maker");

    trace_expecting(KILLED, toolchains, "delicate", "names-threads kill");
    info = report("info result");
    cr_assert_str_eq(text_at(info, "threads.1.name"), "reader");
    cr_assert_str_eq(text_at(info, "threads.2.name"), "by its maker");
}
