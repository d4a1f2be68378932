/* tracerun --summary. */
#include "test/support/result.h"

#define PROGRAMS "\"$SRC\"/test/setup/programs/"

static void assert_one_summary(const char *log)
{
    int lines = count_of(log, "\n");

    cr_assert(lines >= 6 && lines <= 15, "%s", log);
    cr_assert_eq(count_of(log, "\ntprof: "), lines - 1, "%s", log);
    cr_assert_eq(count_of(log, "tprof: summary of the run\n"), 1, "%s", log);
    cr_assert_eq(count_of(log, "tprof: the result is in r;"), 1, "%s", log);
    assert_contains(log, "Elapsed");
}

Test(summary, a_job_gets_one_with_the_snapshots_figures_and_first_advice)
{
    static const char *const MPIS[] = {"openmpi", "mpich"};

    for (int i = 0; i < 2; i++) {
        run_ok("rm -rf r; mpicc.%s -O2 -g " PROGRAMS "exchange.c -o app", MPIS[i]);

        struct outcome job =
            run_expecting(0, "mpirun.%s -n 2 tracerun --summary -o r ./app 1 late", MPIS[i]);

        cr_assert_str_eq(job.out, "done\n");
        assert_one_summary(job.err);
        assert_contains(job.err, "2 ranks");
        assert_contains(job.err, "MPI ");
        assert_contains(job.err,
                        run_ok("printf 'parallel %.1f%%%%'",
                               100 * number_at(report("snapshot r"), "efficiency.parallel")));
        assert_contains(job.err,
                        run_ok("tprof snapshot r | sed -n 's/^  1\\. \\(.\\{30\\}\\).*/First "
                               "advice: \\1/p' | grep . | tr -d '\\n'"));
        cr_assert_eq(length_at(report("info r"), "processes"), 0);
    }
    cr_assert_str_eq(run_ok("ls"), "app\nr\n");
}

Test(summary, a_built_program_keeps_its_status_and_quiet_does_not_silence_it)
{
    run_ok("TPROF_CC=gcc tracecc " PROGRAMS "loader.c -o app");

    struct outcome outcome =
        run_expecting(3, "trap '' CHLD; TPROF_SUMMARY=1 TPROF_QUIET=1 TPROF_DIR=r exec ./app 3");

    cr_assert_str_empty(outcome.out);
    assert_one_summary(outcome.err);
    assert_one_summary(
        run_expecting(0, "rm -r r; tracerun --summary -o r sh -ec './app; ./app'").err);
    run_expecting(3, "tracerun --summary ./app 3 2>&-");
    assert_lacks(run_expecting(0, "tracerun ./app").err, "Elapsed");
}

Test(summary, one_line_says_why_there_is_none)
{
    run_ok("mkdir bin lib; cp " TEST_BIN_DIR "/tracerun bin; cp -rl " TEST_LIB_DIR "/tprof lib");

    struct outcome outcome = run_expecting(1, "bin/tracerun --summary -o r /bin/false");

    cr_assert_eq(count_of(outcome.err, "\n"), 2, "%s", outcome.err);
    assert_contains(outcome.err, "tprof: there is no summary: cannot start ");
    assert_contains(outcome.err, "tprof: the result is in r;");
    assert_valid("r");
}
