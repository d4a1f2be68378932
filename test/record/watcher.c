/* Tests what the watcher adds to a run that dies: its length, its memory and processor time, its
 * functions' names, and how it ended. */
#include "common/format/watch.h"
#include "test/record/toolchains.h"

/* Defines the command `watcher_of PID`. */
#define WATCHER_OF                                                                                 \
    "watcher_of() { od -An -tu4 -j%zu -N4 result/traces.spool/processes/*-$1.0/process; }\n"
#define WATCHER_PID offsetof(struct spool_process_file, pulse.watcher_pid)

/* Kills the program two seconds after its last event, and before it the process that `first`
 * names. Returns the seconds from just before its start to the end of the watcher, which notes the
 * death. */
static double let_it_hang(const char *command, const char *first)
{
    return number_in(run_ok(WATCHER_OF "start=$EPOCHREALTIME; TPROF_DIR=result %s >out & job=$!\n"
                                       "until grep -q still out; do sleep 0.02; done; sleep 2\n"
                                       "pid=$(pgrep -P $job -x ending || echo $job)\n"
                                       "watcher=$(($(watcher_of $job)))\n"
                                       "kill -KILL %s $pid; expect_status 137 wait $job\n"
                                       "while [[ -e /proc/$watcher ]]; do sleep 0.01; done\n"
                                       "awk \"BEGIN { print $EPOCHREALTIME - $start }\"; sleep 1",
                            WATCHER_PID, command, first));
}

static void assert_lived(double seconds, const char *process)
{
    const json_t *row = value_at(report("info result"), process);
    double elapsed = number_at(row, "elapsed_s"), cpu = number_at(row, "cpu_s");
    double memory = number_at(row, "peak_rss_bytes") / (1 << 20);
    double own_cpu = number_in(run_ok("cat out"));

    cr_assert_str_eq(text_at(row, "state"), "died");
    cr_assert(elapsed > 1.3 && elapsed < seconds, "%f s of %f", elapsed, seconds);
    cr_assert(cpu > own_cpu - 0.01 && cpu < own_cpu + 0.3, "%f s, not %f", cpu, own_cpu);
    cr_assert(memory > 64 && memory < 80, "%f MiB", memory);
    assert_valid("result");
}

Test(watcher, a_dead_run_is_as_long_as_it_lived)
{
    build(toolchains, "ending");
    assert_lived(let_it_hang("./ending stands-still", ""), "ranks.0");

    const json_t *call = find_row(report("summary result"), "functions", "name", "stand_still");

    cr_assert_gt(number_at(call, "exclusive_s"), 2.29);
}

/* Nothing ever opens the pipe's other end. */
Test(watcher, a_call_on_a_path_that_never_returns_has_its_time)
{
    build(toolchains, "ending");
    run_ok("mkfifo pipe");
    assert_lived(let_it_hang("./ending stands-still in-open", ""), "ranks.0");
    cr_assert_eq(calls_at(report("tree result"), ".application/main/stand_still/open"), 1);
    cr_assert_gt(number_at(report("io result"), "metadata_s"), 1.9);
}

Test(watcher, a_process_lives_on_without_its_main_thread)
{
    build(toolchains, "ending");
    assert_lived(let_it_hang("./ending leaves-its-main-thread", ""), "ranks.0");
}

/* A scheduler kills all processes of a job at once. The names come from the copy that the watcher
 * made while the program lived. */
Test(watcher, it_may_die_with_the_program)
{
    build(toolchains, "ending");
    build(toolchains, "stack");
    run_ok("mkdir bin; cp ending bin");

    double seconds = let_it_hang("bin/ending stands-still", "$watcher");

    run_ok("cp stack bin/ending");
    assert_lived(seconds, "ranks.0");
    cr_assert_str_eq(text_at(report("info result"), "ranks.0.last_function"), "stand_still");
}

Test(watcher, a_plain_program_behind_a_script_is_watched_too)
{
    build(toolchains, "ending");

    double seconds =
        let_it_hang("tracerun sh -ec 'plain/ending stands-still <plain/ending; true'", "");

    cr_assert_gt(seconds, 2);
    cr_assert_gt(number_at(report("info result"), "elapsed_s"), 2.29);
}

Test(watcher, a_rebuild_after_the_death_costs_no_names)
{
    build(toolchains, "life");
    build(toolchains, "stack");
    run_ok(
        "cp life app; TPROF_DIR=result expect_status 137 ./app ends kill\n"
        "until [[ -n $(find result -path '*/modules/*' ! -name '*.part') ]]; do sleep 0.01; done\n"
        "cp stack app; cp -r result bare; rm -r bare/traces.spool/modules");
    cr_assert_eq(calls_at(report("tree result"), ".application/main/first/second/third"), 1);
    assert_lacks(run_ok("tprof info result"), "rebuilt");
    run_ok("test ! -e result/traces.spool");

    const char *profile = run_ok("tprof summary bare --format csv");

    assert_contains(run_ok("tprof info bare"), "has been rebuilt");
    cr_assert_eq(count_of(profile, "app+0x"), 5, "main, a, first, second and third:\n%s", profile);
    assert_valid("bare");
}

Test(watcher, it_saves_the_buffers_that_lie_on_the_nodes_own_disk)
{
    build(toolchains, "life");
    run_ok("mkdir local; export TPROF_BUFFER_DIR=$PWD/local TPROF_DIR=result\n"
           "strace -f -o /dev/null -e trace=none ./life ends kill || test $? = 137; rm -r local");
    cr_assert_eq(calls_of(report("summary result"), "a"), 20000);
    assert_lacks(run_ok("tprof info result"), "own host");
    assert_valid("result");
}

Test(watcher, without_it_a_dead_run_says_that_its_end_is_not_known)
{
    build(toolchains, "life");
    build(toolchains, "delicate");
    run_expecting(KILLED, "TPROF_DIR=result plain/delicate prepares reaper ./life ends kill");
    assert_contains(run_ok("tprof summary result"), "the moment of its death is not known");
    cr_assert(json_is_null(value_at(report("info result"), "ranks.0.peak_rss_bytes")));
}

Test(watcher, a_stopped_one_holds_nothing_up)
{
    run_ok(WATCHER_OF "tracerun -o result bash -ec 'echo $$ >pid; until [[ -e go ]]; do\n"
                      "sleep 0.02; done; for i in {1..40}; do cat /etc/passwd; done' & job=$!\n"
                      "until [[ -s pid ]]; do sleep 0.02; done; watcher=$(watcher_of $job)\n"
                      "trap 'kill -CONT $watcher' EXIT; kill -STOP $watcher; touch go; wait $job",
           WATCHER_PID);
    cr_assert(is_complete(report("info result")));
}

Test(watcher, a_program_that_ends_by_daemon_is_not_called_dead)
{
    build(toolchains, "ending");
    assert_same_run("plain/ending becomes-a-daemon | cat",
                    "TPROF_DIR=result ./ending becomes-a-daemon | cat");
    run_ok("test -f result/traces.otf2");
    cr_assert_eq(calls_of(report("summary result"), "a"), 2);
    cr_assert(is_complete(report("info result")));
}

/* Linux tells the watcher how a process ended only from version 6.15 on. strace stands in for an
 * older one. */
Test(watcher, a_raw_exit_is_an_exit_or_unknown)
{
    run_ok("TPROF_CC=gcc tracecc -O2 -DLIKE_GO " PROGRAMS "/ending.c -o ending");
    run_expecting(3, "TPROF_DIR=old strace -f -o /dev/null -e inject=ioctl:error=ENOTTY"
                     " ./ending exits-raw");
    cr_assert_str_eq(text_at(report("info old"), "ranks.0.state"), "unknown");
    assert_lacks(run_ok("tprof info old"), "died");
    run_expecting(3, "%s | TPROF_DIR=result ./ending exits-raw", until_watched("result", 1));

    const json_t *info = report("info result");

    if (kernel_tells_endings()) {
        cr_assert(is_complete(info));
        cr_assert_eq(number_at(info, "ranks.0.exit_status"), 3);
    } else {
        cr_assert_str_eq(text_at(info, "ranks.0.state"), "unknown");
    }
    cr_assert_eq(calls_of(report("summary result"), "a"), 1);
    assert_contains(run_ok("tprof io result"), "File I/O in Go code");
    assert_valid("result");
}
