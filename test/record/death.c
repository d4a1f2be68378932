/* Tests runs that die, hang or are killed, and how tprof finishes what they leave behind. */
#include "common/base/alloc.h"
#include "common/base/files.h"
#include "test/record/toolchains.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

/* The signal that __builtin_trap raises. */
#ifdef __x86_64__
#define TRAP_SIGNAL SIGILL
#else
#define TRAP_SIGNAL SIGTRAP
#endif

static void assert_stood_three_deep(void)
{
    const json_t *tree = report("tree result"), *info = report("info result");

    cr_assert_eq(calls_at(tree, ".application/main/a"), 20000);
    cr_assert_eq(calls_at(tree, ".application/main/first/second/third"), 1);
    cr_assert_not(is_complete(info));
    cr_assert_str_eq(text_at(info, "ranks.0.last_function"), "third");
}

Test(death, a_signal_ends_the_program_as_ever_and_loses_nothing)
{
    static const struct {
        const char *arguments;
        int signal;
    } ways[] = {{"ends term", SIGTERM},    {"ends segv", SIGSEGV},
                {"ends abort", SIGABRT},   {"ends kill", SIGKILL},
                {"ends handled", SIGSEGV}, {"ends second-fault", TRAP_SIGNAL}};

    FOR_EACH_TOOLCHAIN (toolchain) {
        for (size_t i = 0; i < COUNT_OF(ways); i++) {
            trace_expecting(128 + ways[i].signal, toolchain, "life", ways[i].arguments);
            assert_stood_three_deep();
            run_ok("test ! -e result/traces.spool");
        }
        assert_valid("result");
        cr_assert_eq(calls_of(report("summary result"), "b"), 1, "the handler's own call");
    }
}

Test(death, finishing_can_be_killed_at_each_step_and_run_again)
{
    static const char *const calls[] = {"rename", "link", "unlink", "mkdir", "write"};
    int kills = 0;

    trace_expecting(KILLED, toolchains, "life", "ends kill");
    run_ok("mv result dead");
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        for (int nth = 1; nth <= 8; nth++, kills++) {
            run_ok("rm -rf result; cp -r dead result");

            struct outcome outcome =
                run("strace -o /dev/null -e inject=/^%s:signal=KILL:when=%d tprof finish result",
                    calls[i], nth);

            if (outcome.status == 0)
                break;
            cr_assert_eq(outcome.status, KILLED, "%s", outcome.err);
            assert_stood_three_deep();
        }
    }
    cr_assert_geq(kills, 20);
    assert_valid("result");
}

/* One that reads a copy measures the clock's rate anew, so its times may differ in the last digits.
 */
Test(death, several_may_finish_at_once)
{
    trace_expecting(KILLED, toolchains, "life", "ends kill");
    run_ok("for i in 1 2 3 4; do tprof summary result --format csv >out.$i & jobs+=($!); done\n"
           "for job in ${jobs[@]}; do wait $job; done\n"
           "for i in 1 2 3 4; do cut -d , -f 1,5,6 out.$i >calls.$i; cmp calls.1 calls.$i; done\n"
           "grep -x a,20000,0 calls.1");
    assert_stood_three_deep();
    assert_valid("result");
}

Test(death, a_result_in_a_read_only_place_is_read_and_left_alone)
{
    trace_expecting(KILLED, toolchains, "life", "ends kill");
    assert_contains(run_ok("mkdir scratch; find result -type f | sort | xargs cksum >before\n"
                           "TMPDIR=$PWD/scratch unshare -rm sh -c 'mount --bind -r result result &&"
                           " tprof -s result'"),
                    " 20000           0 ");
    run_ok("find result -type f | sort | xargs cksum | cmp - before && rmdir scratch");
}

#define AWAIT_HANG "while [[ ! -e hanging ]]; do sleep 0.02; done\n"

Test(death, a_hung_job_can_be_looked_into_and_goes_on)
{
    build(toolchains, "ranks");
    run_ok("TPROF_DIR=result mpirun.openmpi -n 2 ./ranks hangs & job=$!\n" AWAIT_HANG
           /* The watcher may copy the binaries at any time. */
           "list() { find result -name modules -prune -o -print | sort; }\n"
           "list >before; tprof info result --format json >info.json\n"
           "expect_status 1 tprof finish result\n"
           "list >after; touch go; wait $job; cmp before after");

    json_t *live = json_load_file("info.json", 0, NULL);

    cr_assert_not(is_complete(live));
    cr_assert_str_eq(text_at(live, "ranks.0.state"), "running");
    cr_assert_str_eq(text_at(live, "ranks.0.last_function"), "dawdle");
    cr_assert_str_eq(text_at(live, "ranks.1.last_function"), "wait_for_word");
    cr_assert_str_eq(text_at(live, "ranks.1.last_mpi_call"), "MPI_Recv");
    json_decref(live);
    assert_valid("result");
    cr_assert(is_complete(report("info result")));
}

Test(death, a_process_that_cannot_be_seen_is_finished_only_on_request)
{
    build(toolchains, "life");
    run_expecting(KILLED,
                  "TPROF_DIR=result unshare -rpf --mount-proc bash -c './life ends kill; exit'");
    cr_assert_str_eq(text_at(report("info result"), "ranks.0.state"), "running");
    run_ok("test ! -e result/traces.otf2 && tprof finish result");
    cr_assert_str_eq(text_at(report("info result"), "ranks.0.state"), "died");
    assert_stood_three_deep();
}

Test(death, mpi_abort_fails_the_job_as_usual_and_each_rank_is_found)
{
    FOR_EACH_TOOLCHAIN (toolchain) {
        build(toolchain, "ranks");
        run_expecting(3, "rm -f waiting; TPROF_DIR=result mpirun.openmpi -n 2"
                         " --mca odls_base_sigkill_timeout 0 ./ranks aborts");

        const json_t *info = report("info result");

        assert_valid_partial("result");
        cr_assert_not(is_complete(info));
        cr_assert_str_eq(text_at(info, "ranks.0.last_function"), "give_up");
        cr_assert_str_eq(text_at(info, "ranks.0.last_mpi_call"), "MPI_Abort");
        cr_assert_str_eq(text_at(info, "ranks.1.last_function"), "wait_for_word");
        cr_assert_str_eq(text_at(info, "ranks.1.last_mpi_call"), "MPI_Recv");
    }
}

/* The archive may hold more calls than the program counted, because it also has the calls that were
 * under way when the program died. */
static void assert_holds_counted_calls(int rank, long seed)
{
    static const char *const names[] = {"step_of_first", "step_of_second", "MPI_Sendrecv"};
    const json_t *summary = report("summary result --ranks %d", rank);
    long *counts = (long *)read_file(rank == 0 ? "counts.0" : "counts.1", 64, NULL);

    cr_assert_not_null(counts);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        long calls = calls_of(summary, names[i]);

        cr_assert(calls >= counts[i] && calls <= counts[i] + (i < 2 ? 1 : 2),
                  "seed %ld, rank %d: %ld calls of %s, but the program counted %ld", seed, rank,
                  calls, names[i], counts[i]);
    }
    free(counts);
}

Test(death, torture)
{
    const char *wanted = getenv("TORTURE_ROUNDS");
    long rounds = wanted != NULL ? strtol(wanted, NULL, 10) : 5, deaths = 0;

    build(toolchains, "tortured");
    for (long seed = 1; seed <= rounds; seed++) {
        int status = run("rm -rf result; TPROF_DIR=result TPROF_DETAIL=%s mpirun.openmpi -n 2"
                         " --mca odls_base_sigkill_timeout 0 ./tortured %ld",
                         seed % 2 == 0 ? "all" : "64K", seed * 7919)
                         .status;

        cr_assert(status == 0 || status == KILLED, "seed %ld: status %d", seed, status);
        deaths += status != 0;
        assert_holds_counted_calls(0, seed);
        assert_holds_counted_calls(1, seed);
        assert_valid_partial("result");
    }
    fprintf(stderr, "%ld of %ld runs were killed\n", deaths, rounds);
    cr_assert_gt(deaths, 0);
}

Test(death, buffers_from_before_an_exec_are_collected_on_their_own_host)
{
    build(toolchains, "stack");
    build(toolchains, "life");
    /* The file in live/ stands for a rank that still runs, so this rank is not the last to end. */
    run_ok(
        "mkdir local; export SLURM_JOB_ID=7 SLURM_STEP_ID=0 SLURM_NTASKS=2 SLURM_PROCID=0\n"
        "tracerun --buffer-dir local -o result"
        " sh -ec 'touch result/traces.spool/live/other; exec ./life execs ./stack' && rmdir local");
    cr_assert_eq(calls_of(report("summary result"), "a"), 2);
}

Test(death, buffers_on_the_nodes_own_disk_are_collected_or_reported)
{
    build(toolchains, "life");
    build(toolchains, "delicate");
    /* A reaper of orphans has no watcher, which would save the buffers. */
    run_expecting(KILLED, "mkdir local; TPROF_BUFFER_DIR=$PWD/local TPROF_DIR=result"
                          " plain/delicate prepares reaper ./life ends kill");
    cr_assert_str_eq(run_ok("stat -c %%a local/*; find result -name '*.buffer'"), "700\n");
    run_ok("cp -r result stranded");
    assert_stood_three_deep();
    run_ok("rmdir local");

    long saved = calls_of(report("summary stranded"), "a");

    cr_assert(saved > 10000 && saved < 20000, "one buffer was written out, with %ld calls", saved);
    assert_contains(run_ok("tprof info stranded"), "own host");
    assert_valid("stranded");
}
