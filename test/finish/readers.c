/* Tests that a report neither holds up a run nor harms its result, and leaves nothing behind. */
#include "test/finish/counted.h"

#include <signal.h>
#include <unistd.h>

#define START_LIVE_RUN                                                                             \
    SHELL_TOOLS "rm -rf result waiting go; mkdir -p tmp; export TMPDIR=$PWD/tmp\n"                 \
                "TPROF_DIR=result ./counted 50000 2 3 wait & program=$!; await test -e waiting\n"

/* The program forks and ends while the report stands still. */
Test(readers, a_stopped_report_holds_up_nothing_and_is_right_afterwards)
{
    static const struct {
        const char *call;
        int last, step;
    } places[] = {{"/^getdents", 16, 2}, {"/^mkdir", 7, 3}, {"lseek", 9, 2}, {"/^rename", 4, 3}};

    build_counted();
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        for (int nth = 1; nth <= places[i].last; nth += places[i].step) {
            run_ok(START_LIVE_RUN "stop_at %s %d tprof summary result --format json >live.json\n"
                                  "grep -q 'stopped by' stops; touch go; wait $program\n"
                                  "test ! -e result/traces.spool; resume; rmdir tmp",
                   places[i].call, nth);

            json_t *summary = json_load_file("live.json", 0, NULL);

            cr_assert_eq(calls_of(summary, "work"), 50000, "at %s %d", places[i].call, nth);
            cr_assert_geq(calls_of(summary, "visit"), 2, "at %s %d", places[i].call, nth);
            assert_lacks(run_ok("cat live.json"), "damaged");
            json_decref(summary);
            assert_finished_with(50000, 3);
        }
    }
}

/* The first rank leaves its events unconverted, and no token for the second to wait for. */
Test(readers, a_stopped_report_that_is_finishing_holds_up_no_later_rank)
{
    build_counted();
    run_ok(SHELL_TOOLS "export SLURM_JOB_ID=7 SLURM_STEP_ID=0 SLURM_NTASKS=2 TPROF_DIR=result\n"
                       "SLURM_PROCID=0 expect_status 137 ./counted 5 0 0 kill\n"
                       "rm result/traces.spool/live/*\n"
                       "stop_at /^link 1 tprof summary result --format json >late.json\n"
                       "test -d result/traces.spool/finisher\n"
                       "SLURM_PROCID=1 strace -f -o sleeps -e trace=/sleep ./counted 7 0 0 exit\n"
                       "test ! -e result/traces.spool; resume");
    assert_lacks(run_ok("cat sleeps"), "sleep");
    cr_assert_eq(calls_of(json_load_file("late.json", 0, NULL), "work"), 12);
    assert_finished_with(12, 0);
}

/* The report stops before it starts its threads, when it has read only the definitions. */
Test(readers, a_later_rank_does_not_change_the_archive_under_a_report)
{
    build_counted();
    run_ok(SHELL_TOOLS
           "export SLURM_JOB_ID=7 SLURM_STEP_ID=0 SLURM_NTASKS=2 TPROF_DIR=result\n"
           "SLURM_PROCID=1 ./counted 5 2 0 exit\n"
           "stop_at sched_getaffinity 1 tprof summary result --format json >early.json\n"
           "grep -q 'stopped by' stops; SLURM_PROCID=0 ./counted 0 1 0 exit; resume");
    cr_assert_eq(calls_of(json_load_file("early.json", 0, NULL), "work"), 5);
    assert_finished_with(5, 3);
}

Test(readers, a_signal_leaves_no_copy_behind)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    /* The report has just made its folder, is converting, and has converted. */
    static const char *const places[] = {"/^mkdir", "/^rename", "/^link"};

    build_counted();
    for (size_t i = 0; i < 3; i++)
        run_ok(START_LIVE_RUN "for call in %s %s %s; do\n"
                              "  expect_status %d env --default-signal strace -o /dev/null"
                              " -e inject=$call:signal=%d:when=1 tprof summary result\n"
                              "  rmdir tmp; mkdir tmp\n"
                              "done; touch go; wait $program",
               places[0], places[1], places[2], 128 + signals[i], signals[i]);
    assert_contains(run_ok(START_LIVE_RUN "nohup strace -o /dev/null -e inject=/^link:signal=HUP"
                                          " tprof summary result; touch go; wait $program"),
                    "50,000");
}

#define LIST_RESULT "find result -printf '%%p %%u %%m %%s\\n' | sort"

/* strace gives the report another user's id. */
Test(readers, another_users_report_leaves_the_result_alone)
{
    record_dead_run("1000 1 3");
    run_ok("mv dead result; " LIST_RESULT " >before");
    assert_contains(run_ok("umask 077; strace -o /dev/null -e inject=/^geteuid:retval=%d"
                           " tprof summary result",
                           (int)geteuid() + 1),
                    "1,000");
    run_ok(LIST_RESULT " | diff before -");
}

/* If the tests run as root, the result is another user's. */
Test(readers, finishing_keeps_the_owner_and_the_permissions)
{
    const int owner = geteuid() == 0 ? 5001 : (int)geteuid();

    build_counted();
    run_ok("umask 002; TPROF_DIR=result expect_status 137 ./counted 1000 1 3 kill");
    /* The watcher has ended by now, and so renames no file under chown. */
    run_ok("chown -R %d result; umask 077; tprof info result; tprof finish result", owner);
    cr_assert_str_eq(run_ok("find result ! -uid %d -o ! -perm -664", owner), "");
    assert_finished_with(1000, 1);
}

Test(readers, a_newer_result_beside_the_named_one_gets_a_warning)
{
    build_counted();
    run_ok("export TPROF_DIR=runs/r/; expect_status 137 ./counted 1 0 0 kill; sleep 0.05\n"
           "./counted 2 0 0 exit; cp -r runs/r-* runs/r-mine");

    const char *newer = run_ok("printf %%s runs/r-????????");

    /* The first report finishes the earlier run, which does not make that one the newer. */
    for (int i = 0; i < 2; i++)
        assert_contains(run_expecting(0, "TPROF_DIR=runs/r/ tprof info").err, newer);
    assert_contains(run_expecting(0, "tprof summary runs/r").err, newer);
    run_ok("rm -r runs/r/*; sleep 0.05; TPROF_DIR=runs/r ./counted 3 0 0 exit");
    assert_lacks(run_expecting(0, "TPROF_DIR=runs/r tprof info").err, "beside");
}
