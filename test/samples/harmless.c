/* Tests that a sampled program behaves as it does without tprof. */
#include "test/samples/sampled.h"

#define FAST SAMPLED "--sample-rate 10000 "

static void assert_sleeps(const char *launcher)
{
    build("signals");
    cr_assert_eq(count_of(run_ok("%s " FAST "./signals sleeps", launcher), "0 failures, early 0"),
                 5);
    cr_assert_gt(of_function(report("hotspots result"), "main", "total_s"), 0);
}

Test(samples_harmless, no_sleep_is_interrupted)
{
    assert_sleeps("");
}

Test(samples_harmless, nor_by_the_timer)
{
    build("forbid_perf");
    assert_sleeps("./forbid_perf");
}

/* Each scene works for 0.2 s in all, and sampling must go on throughout. */
static const char *play(const char *plain, const char *sampled)
{
    build("signals");

    struct outcome outcome = assert_same_run(plain, sampled);

    cr_assert_gt(of_function(report("hotspots result"), "work", "total_s"), 0.15);
    return outcome.out;
}
#define PLAY(scene) play("./signals " scene, SAMPLED "./signals " scene)

Test(samples_harmless, a_program_may_block_all_signals)
{
    cr_assert_str_eq(PLAY("masks"), "blocked 1\nwaiting -1\nppoll 0\nblocked 0\n");
}

Test(samples_harmless, a_program_may_catch_all_signals)
{
    build("signals");
    cr_assert_str_eq(assert_same_run("./signals handlers", SAMPLED "./signals handlers").out,
                     "default 1\nurgent 1, others 0\nown 1\n");
    /* Sampling ends half way, when the program raises SIGURG. */
    assert_near(of_function(report("hotspots result"), "work", "total_s"), 0.1, 0.04);
}

Test(samples_harmless, a_program_may_close_all_descriptors)
{
    assert_contains(PLAY("descriptors"), "first ");
}

Test(samples_harmless, a_program_keeps_its_sigprof_across_fork_and_exec)
{
    const char *out = PLAY("profiler");

    assert_contains(out, "profiled 1");
    cr_assert_eq(count_of(out, "child 0"), 2);
}

Test(samples_harmless, loader_allocator_and_exceptions_work_at_a_high_rate)
{
    run_ok("for name in first second; do gcc " FLAGS " -DNAME=$name -shared -fPIC " PROGRAMS
           "/plugin.c -o $name.so; done; g++ " FLAGS " " PROGRAMS "/runtime.cc -o runtime");
    cr_assert_str_eq(run_ok(SAMPLED "--sample-rate 20000 ./runtime"),
                     "4001 destroyed, 0 failures, by libgcc_s.so.1\n");
    assert_samples_valid("result");
    cr_assert_gt(of_function(report("hotspots result"), "dlopen", "total_s"), 0);

    /* The two plugins take turns at one address. */
    run_ok("rm -r result; " FAST "./runtime turns");

    json_t *hot = report("hotspots result");

    cr_assert_str_eq(text_at(function_row(hot, "first"), "module"), "first.so");
    cr_assert_str_eq(text_at(function_row(hot, "second"), "module"), "second.so");
    cr_assert_gt(of_function(hot, "first", "self_s"), of_function(hot, "second", "self_s"));
}
