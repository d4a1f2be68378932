/* Tests the life of a process: fork, exec, helper programs, exits, and the code that runs before
 * and after main. */
#include "common/base/alloc.h"
#include "test/record/toolchains.h"

#include <stdio.h>

Test(life, a_child_of_fork_is_a_process_of_its_own)
{
    FOR_EACH_TOOLCHAIN (toolchain) {
        /* _Fork runs no atfork handler. */
        trace(toolchain, "life", toolchain->is_cxx ? "forks raw" : "forks");
        assert_valid("result");
        cr_assert_eq(process_count(report("info result")), 2);

        const json_t *parent = report("summary result --ranks 0");
        const json_t *child = report("summary result --ranks 1");

        cr_assert(calls_of(parent, "a") == 1 && calls_of(parent, "b") == 0);
        cr_assert(calls_of(child, "a") == 0 && calls_of(child, "b") == 2);
    }
}

Test(life, children_forked_among_threads_hold_none_of_the_parents_events)
{
    FOR_EACH_TOOLCHAIN (toolchain) {
        trace(toolchain, "life", "forks-among-threads");
        assert_valid("result");

        const json_t *children = report("summary result --ranks 1-5");

        cr_assert_eq(calls_of(children, "b"), 5);
        cr_assert_eq(calls_of(children, "busy"), 0);
    }
}

Test(life, a_child_that_outlives_its_parent_is_added)
{
    build(toolchains, "life");
    for (int is_idle = 0; is_idle < 2; is_idle++) {
        /* The child goes on when the file `go` appears, and cat ends when the child has ended. */
        run_ok("rm -rf result go; { trap 'touch go' EXIT\n"
               "TPROF_DIR=result ./life forks-a-straggler %s; test -f result/traces.otf2; } | cat",
               is_idle ? "idle" : "");
        assert_valid("result");
        run_ok("test ! -e result/traces.spool");
        cr_assert_eq(calls_of(report("summary result"), "a"), 2);
        cr_assert(is_complete(report("info result")));
    }
}

Test(life, other_threads_stand_still_during_a_slow_conversion)
{
    build(toolchains, "life");
    assert_same_run("plain/life leaves-a-thread",
                    "TPROF_DIR=result strace -f -o /dev/null -e trace=flock"
                    " -e inject=flock:delay_exit=600000:when=2 ./life leaves-a-thread");
    cr_assert(is_complete(report("info result")));
}

/* The C library would look up a host name that /etc/hosts lacks. */
Test(life, converting_asks_no_name_server)
{
    build(toolchains, "life");
    run_ok("TPROF_DIR=result strace -f -o calls -e trace=%%network,%%file ./life forks");
    assert_contains(run_ok("cat calls"), "tprof-convert");
    run_expecting(1, "grep -E 'socket|/etc/(host|resolv)' calls");
}

Test(life, calls_survive_exec_and_a_failed_exec)
{
    FOR_EACH_TOOLCHAIN (toolchain) {
        build(toolchain, "stack");
        build(toolchain, "life");
        assert_same_run("plain/life execs plain/stack", "TPROF_DIR=result ./life execs ./stack");
        assert_valid("result");

        const json_t *summary = report("summary result");

        cr_assert_eq(calls_of(summary, "a"), 2);
        cr_assert_eq(calls_of(summary, "descend"), 3);
        cr_assert(is_complete(report("info result")));
    }
}

Test(life, exec_of_an_untraced_program_is_no_death)
{
    trace(toolchains, "life", "execs echo");
    cr_assert(is_complete(report("info result")));
    cr_assert_eq(calls_of(report("summary result"), "a"), 2);
    assert_valid("result");
}

static void assert_only_the_program_is_recorded(void)
{
    const json_t *tree = report("tree result"), *info = report("info result");

    assert_valid("result");
    cr_assert(process_count(info) == 1 && is_complete(info));
    cr_assert_eq(calls_at(tree, ".application/main/a"), 1);
    cr_assert_eq(calls_at(tree, ".application/main/b"), 1);
}

Test(life, shells_and_helpers_are_no_ranks)
{
    FOR_EACH_TOOLCHAIN (toolchain) {
        trace(toolchain, "life", "starts-helpers");
        assert_only_the_program_is_recorded();
    }
    /* Under tracerun the recorder is loaded into the shell and every helper too. */
    run_ok(
        "rm -r result; tracerun -o result sh -ec 'cat /etc/passwd; ./life starts-helpers; true'");
    run_ok("test ! -e result/traces.spool");
    assert_only_the_program_is_recorded();
}

Test(life, every_way_to_exit_closes_the_open_calls)
{
    static const struct {
        const char *arguments;
        int status;
    } ways[] = {
        {"ends exit", 5}, {"ends _exit", 6}, {"ends quick_exit", 7}, {"ends handled-exit", 11}};

    FOR_EACH_TOOLCHAIN (toolchain) {
        for (size_t i = 0; i < COUNT_OF(ways); i++) {
            trace_expecting(ways[i].status, toolchain, "life", ways[i].arguments);
            run_ok("test -f result/traces.otf2");
            if (i == (size_t)(toolchain - toolchains))
                assert_valid("result");

            const json_t *tree = report("tree result"), *info = report("info result");

            cr_assert_eq(calls_at(tree, ".application/main/a"), 20000);
            cr_assert_eq(calls_at(tree, ".application/main/first/second/third"), 1);
            cr_assert(is_complete(info));
            cr_assert_eq(number_at(info, "ranks.0.exit_status"), ways[i].status);
        }
    }
}

Test(life, a_program_that_never_starts_mpi_is_one_process)
{
    FOR_EACH_TOOLCHAIN (toolchain) {
        trace(toolchain, "ranks", "no-mpi");
        assert_valid("result");
        cr_assert_eq(process_count(report("info result")), 1);
        cr_assert_eq(calls_of(report("summary result"), "main"), 1);
    }
}

Test(life, constructors_destructors_and_a_traced_allocator_are_recorded)
{
    FOR_EACH_TOOLCHAIN (toolchain) {
        trace(toolchain, "edges", "");
        assert_valid("result");

        const json_t *summary = report("summary result"), *files = report("io result");
        const json_t *file = find_row(files, "files", "path", run_ok("printf $PWD/moments.txt"));

        cr_assert_eq(calls_of(summary, "note"), 4);
        cr_assert(calls_of(summary, "at_start") == 1 && calls_of(summary, "at_end") == 1);
        cr_assert_eq(calls_of(summary, "on_leaving"), 1);
        cr_assert_geq(calls_of(summary, "allocate"), 4, "each fopen allocates");
        cr_assert_eq(number_at(file, "bytes_written"),
                     sizeof "constructor\ndestructor\natexit\nstatic\n" - 1);
    }
}

Test(life, a_call_after_the_end_is_dropped_whole)
{
    build(toolchains, "life");
    run_ok("gcc -shared -fPIC -finstrument-functions " PROGRAMS "/late.c -o liblate.so\n"
           "TPROF_CC=gcc tracecc " PROGRAMS "/life.c -Wl,--no-as-needed $PWD/liblate.so -o late");
    assert_contains(run_ok("TPROF_DIR=result ./late floods 1"), "late 0");
    assert_valid("result");
    cr_assert_eq(calls_of(report("summary result"), "too_late"), 0);
}

Test(life, the_result_stays_under_the_starting_directory)
{
    run_ok("mkdir elsewhere");
    FOR_EACH_TOOLCHAIN (toolchain) {
        trace(toolchain, "life", "moves");
        cr_assert_str_eq(run_ok("ls -A elsewhere"), "");
        run_ok("test -f result/traces.otf2");
        cr_assert_eq(calls_of(report("summary result"), "b"), 20000);
    }
}

Test(life, the_programs_descriptors_are_its_own)
{
    FOR_EACH_TOOLCHAIN (toolchain) {
        trace(toolchain, "life",
              toolchain->is_cxx ? "closes-descriptors stderr" : "closes-descriptors");
        cr_assert_str_eq(run_ok("cat own.txt"), "own bytes\n");
        cr_assert(is_complete(report("info result")));
        cr_assert_eq(calls_of(report("summary result"), "b"), 20000);
    }
    assert_valid("result");
}

Test(life, a_plugin_at_a_reused_address_has_its_own_name)
{
    FOR_EACH_TOOLCHAIN (toolchain) {
        run_ok("mkdir -p plugins; rm -rf result; for name in a b; do\n"
               "%s -O2 -shared -fPIC -DNAME=from_$name " PROGRAMS
               "/plugin.c -o plugins/lib$name.so\n"
               "done; %s -O2 " PROGRAMS
               "/host.c -Wl,--enable-new-dtags,-rpath,'$ORIGIN/plugins' -o host",
               toolchain->traced, toolchain->traced);
        assert_contains(run_ok("TPROF_DIR=result ./host"), "same address: 1");
        assert_valid("result");

        const json_t *summary = report("summary result");

        cr_assert_eq(calls_of(summary, "from_a"), 7);
        cr_assert_eq(calls_of(summary, "from_b"), 3);
    }
}

Test(life, traced_plugins_of_a_plain_program_need_tracerun_and_say_so)
{
    run_ok("for name in a b; do TPROF_CC=gcc tracecc -shared -fPIC -DNAME=from_$name " PROGRAMS
           "/plugin.c -o lib$name.so; done; gcc " PROGRAMS "/host.c -Wl,-rpath,$PWD -o host");
    cr_assert_eq(count_of(run_expecting(0, "./host").err, "start it under tracerun"), 1);
    run_ok("tracerun -o result ./host");
    cr_assert_eq(calls_of(report("summary result"), "from_a"), 7);
}
