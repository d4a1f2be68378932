/* Tests the runner in test/support/run.c: no failure inside a command may go unnoticed. */
#include "test/support/run.h"

/* The status of `fail` is one that nothing else in these tests gives. */
#define DEFINE_FAIL "fail() { sh -c 'exit 7'; }; "

static void assert_fails(const char *command)
{
    struct outcome outcome = run(DEFINE_FAIL "%s", command);

    cr_assert_eq(outcome.status, 7, "status %d from: %s", outcome.status, command);
}

Test(runner, an_early_failure_ends_a_list)
{
    assert_fails("fail; touch later");
    assert_fails("fail\ntouch later");
    assert_fails("{ fail; touch later; }; true");
    assert_fails("(fail; touch later); true");
    run_ok("test ! -e later");
}

Test(runner, an_early_failure_ends_a_loop)
{
    assert_fails("for command in fail true; do $command; done");
    assert_fails("for command in fail true; do $command; done | cat");
}

Test(runner, an_early_failure_fails_a_pipeline)
{
    assert_fails("fail | cat");
    assert_fails("{ fail; true; } | cat");
}

Test(runner, a_failure_in_a_substitution_fails_the_command)
{
    assert_fails("text=$(fail; true)");
    assert_fails("echo \"$(fail)\"");
    assert_fails("export TEXT=$(fail)");
    assert_fails("for word in $(fail); do true; done");
    assert_fails("cat <(fail)");
}

Test(runner, the_first_failure_gives_the_status)
{
    assert_fails("fail; exit 3");
    assert_fails("false \"$(fail)\"");
    run_expecting(KILLED, "sh -c 'kill -KILL $$'; true");
}

Test(runner, an_unset_variable_is_a_failure)
{
    assert_contains(run_expecting(1, "echo $misspelt; true").err, "unbound variable");
}

Test(runner, a_failure_that_the_command_expects_is_none)
{
    run_ok(DEFINE_FAIL "expect_status 7 fail; sh -c 'exit 7' & expect_status 7 wait $!");
    run_ok(DEFINE_FAIL "if fail; then false; fi");
    run_expecting(1, DEFINE_FAIL "expect_status 6 fail; true");
    run_expecting(1, "expect_status 7 true; true");
}

Test(runner, a_failure_leaves_no_background_job)
{
    /* The job holds the pipe open, so `closed` appears only when the job has ended. The test waits
     * for its exec, because a signal that reaches the forked shell before that can be lost. */
    run_expecting(1, "mkfifo pipe; setsid -f sh -c 'cat pipe; touch closed'\n"
                     "exec 3>pipe; sleep 200 &\n"
                     "until [[ $(</proc/$!/comm) == sleep ]]; do :; done; false");
    run_ok("until test -e closed; do sleep 0.02; done");
}
