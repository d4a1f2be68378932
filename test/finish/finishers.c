/* Tests that one process at a time finishes a result, with no help from flock. */
#include "test/finish/counted.h"

/* The delays let several ranks remove their tokens before the first has removed their folder, and
 * make two merges overlap if there are two. */
#define WITHOUT_FLOCK                                                                              \
    "strace -f -o /dev/null --seccomp-bpf -e 'trace=flock,?rmdir,/^link' -e "                      \
    "inject=flock:error=ENOSYS"                                                                    \
    " -e 'inject=?rmdir:delay_enter=50000' -e inject=/^link:delay_enter=10000"

Test(finishers, eight_ranks_that_end_together_lose_nothing)
{
    run_ok("mpicc.openmpi " PROGRAMS "/together.c -o together");
    for (long round = number_from_environment("FINISH_ROUNDS", 3); round > 0; round--) {
        struct outcome outcome =
            run_expecting(0, "rm -rf result; mpirun.openmpi -n 8 " WITHOUT_FLOCK
                             " tracerun -o result ./together");

        cr_assert_eq(count_of(outcome.err, "tprof:"), 1, "%s", outcome.err);
        assert_contains(outcome.err, "the result is in");
        cr_assert_str_eq(run_ok("ls -A -I 'samples*' result"), "traces\ntraces.def\ntraces.otf2\n");
        cr_assert_eq(calls_of(report("summary result"), "MPI_Barrier"), 800);
        cr_assert(flag_at(report("info result"), "complete"));
    }
    assert_valid("result");
}

/* Such children have no token, so each of them tries to finish. */
Test(finishers, children_that_outlive_their_parent_are_all_kept)
{
    build_counted();

    struct outcome outcome = run_expecting(
        0, SHELL_TOOLS "TPROF_DIR=result " WITHOUT_FLOCK " ./counted 5 0 0 orphans &\n"
                       "await test -e result/traces.otf2; touch go; wait $!");

    cr_assert_eq(count_of(outcome.err, "tprof:"), 1, "%s", outcome.err);
    assert_finished_with(5, 8);
    assert_valid("result");
}

Test(finishers, several_commands_may_finish_at_once)
{
    record_dead_run("200000 2 3");
    run_ok("mv dead result\n"
           "for i in 1 2 3 4; do " WITHOUT_FLOCK " tprof finish result & jobs+=($!); done\n"
           "for job in ${jobs[@]}; do wait $job; done");
    assert_finished_with(200000, 2);
}

/* The second finisher sees the first as one on another host: it has its own process ids. */
Test(finishers, one_that_has_lost_the_lock_does_no_harm)
{
    static const char *const calls[] = {"/^rename", "/^mknod", "/^link"};
    int stops = 0;

    record_dead_run("1000 1 3");
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++) {
        for (int nth = 1;; nth++, stops++) {
            run_ok(SHELL_TOOLS "rm -rf result; cp -r dead result\n"
                               "stop_at %s %d tprof finish result\n"
                               "unshare -rpf --mount-proc tprof finish result; resume",
                   calls[i], nth);
            assert_finished_with(1000, 1);
            if (count_of(run_ok("cat stops"), "stopped by") == 0)
                break;
        }
    }
    cr_assert_geq(stops, 12);
}

Test(finishers, one_that_died_unseen_blocks_neither_reports_nor_finishing)
{
    record_dead_run("1000 1 3");
    run_expecting(KILLED, "mv dead result; unshare -rpf --mount-proc bash -c 'strace -o /dev/null"
                          " -e inject=/^link:signal=KILL tprof finish result; exit'");
    cr_assert_eq(calls_of(report("summary result"), "work"), 1000);
    run_ok("tprof finish result");
    assert_finished_with(1000, 1);
}

/* The first rank's archive is current and its spool is about to be deleted, or not quite yet, when
 * a process that it has started enters. That one must be in this result or in one of its own. */
Test(finishers, a_process_that_enters_at_the_last_moment_is_not_lost)
{
    int joined = 0, diverted = 0;

    record_dead_run("1000 0 0");
    for (int nth = 1; nth <= 5; nth++) {
        run_ok(SHELL_TOOLS "rm -rf result* waiting go; cp -r dead result\n"
                           "stop_at /^mknod %d tprof info result >/dev/null\n"
                           "TPROF_DIR=result TPROF_RUN=$PWD/result ./counted 7 0 0 wait & late=$!\n"
                           "await test -e waiting; resume; touch go; wait $late",
               nth);
        if (count_of(run_ok("ls -d result*"), "\n") == 1) {
            assert_finished_with(1007, 1);
            joined++;
        } else {
            assert_finished_with(1000, 0);
            cr_assert_eq(calls_of(report("summary result-*"), "work"), 7);
            diverted++;
        }
    }
    cr_assert(joined > 0 && diverted > 0, "%d joined, %d went elsewhere", joined, diverted);
}
