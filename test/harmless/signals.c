/* Tests programs that use, block, wait for or inherit the sampler's signal. */
#include "test/harmless/scenes.h"

TestSuite(signals, .init = build_scenes);

Test(signals, that_preempt_a_thread_all_arrive)
{
    cr_assert_str_eq(assert_unchanged("./scenes preemption"), "all arrived, and no more 1\n");
    assert_stood_back("has a handler for SIGURG");
    assert_contains(run_ok("otf2-print -G result/traces.otf2"), "NOT_SAMPLED");
}

Test(signals, a_handler_for_all_of_them_gets_no_sample)
{
    cr_assert_str_eq(assert_unchanged("./scenes catch_all"), "default 1\nown 1\n");
    assert_sampled(0.2);
    assert_contains(assert_unchanged("./scenes catch_all send"), "caught 23 from myself 1");
    assert_stood_back("has received SIGURG");
}

Test(signals, nor_does_one_of_a_program_built_with_tracecc)
{
    run_ok("tracecc" BUILD_SCENES);
    cr_assert_str_eq(run_ok("TPROF_COLLECT=samples TPROF_DIR=result ./scenes catch_all"),
                     "default 1\nown 1\n");
    assert_sampled(0.2);
}

Test(signals, reach_a_thread_that_waits_for_them)
{
    cr_assert_eq(count_of(assert_unchanged("./scenes signal_thread"), "got 23 from myself 1"), 2);
}

Test(signals, reach_a_signalfd)
{
    cr_assert_str_eq(assert_unchanged("./scenes descriptor"), "nothing 1\ngot 23\nnothing 1\n");
    assert_stood_back("blocks SIGURG");
    cr_assert_str_eq(assert_unchanged("./scenes descriptor all"), "nothing 1\ngot 23\nnothing 1\n");
    assert_stood_back("has received SIGURG");
}

Test(signals, a_full_mask_follows_threads_handlers_and_jumps)
{
    cr_assert_str_eq(assert_unchanged("./scenes masks"),
                     "after a handler 0\nin a thread 1\nin main 1\nafter a jump 0\n");
    assert_sampled(0.2);
}

Test(signals, every_new_program_inherits_the_mask_and_what_is_ignored)
{
    cr_assert_eq(count_of(assert_unchanged("./scenes children"), "SigBlk"), 6);
    assert_sampled(0.2);
}

Test(signals, an_inherited_mask_stays)
{
    cr_assert_str_eq(assert_unchanged("env --block-signal=URG grep SigBlk /proc/self/status"),
                     "SigBlk:\t0000000000400000\n");
    run_ok("rm -r result; env --block-signal=URG " TRACED "./scenes compute 0.01");
    assert_stood_back("was started with SIGURG blocked");
}

Test(signals, an_action_that_is_set_past_the_library_is_reported)
{
    assert_unchanged("./scenes direct_call");
    assert_stood_back("with a direct system call");
}

Test(signals, a_sample_calls_nothing_that_a_library_may_redirect)
{
    run_ok("gcc -O1 -D_GNU_SOURCE -shared -fPIC " PROGRAMS "/watched_calls.c -o watched.so");
    run_ok("LD_PRELOAD=$PWD/watched.so " TRACED "--sample-rate 20000 ./scenes compute 0.8");
    assert_sampled(0.2);
    run_ok("rm -r result; LD_PRELOAD=$PWD/watched.so " TRACED "sh -ec './scenes compute 0.3; :'");
    assert_sampled(0.2);
}

Test(signals, the_sampler_keeps_no_descriptor)
{
    assert_unchanged("./scenes descriptors");
    assert_sampled(0.2);
}

Test(signals, none_waits_behind_a_handler_with_a_full_mask)
{
    cr_assert_eq(count_of(assert_unchanged("./scenes full_handler_mask"),
                          "ppoll 0\nwaiting -1\nblocked 1\n"),
                 2);
    assert_sampled(0.12);
}

Test(signals, a_handler_s_mask_holds_back_the_program_s_own)
{
    assert_contains(assert_unchanged("./scenes handler_mask_after_loan all"), "raised\nurgent\n");
    assert_contains(assert_unchanged("./scenes handler_mask_after_loan named"), "raised\nurgent\n");
    assert_stood_back("blocks SIGURG");
}

Test(signals, a_mask_that_is_set_past_the_library_is_reported)
{
    assert_unchanged("./scenes blocked_directly");
    assert_stood_back("SIGURG stayed blocked");
}

Test(signals, a_jump_at_the_end_of_a_wait_hides_nothing)
{
    assert_unchanged("./scenes jumps_after_waits");
    assert_contains(run_ok("otf2-print -G result/traces.otf2"), "written");
    assert_sampled(0.1);
}

Test(signals, a_cancellation_waits_for_the_end_of_a_sample)
{
    cr_assert_str_eq(assert_unchanged("./scenes cancellations"), "safe 1\n");
}
