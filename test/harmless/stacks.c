/* Tests that a sample needs no room on the program's stacks, and that it follows them rightly. */
#include "test/harmless/scenes.h"

Test(stacks, a_tiny_alternate_one_stops_the_samples)
{
    build_scenes();
    cr_assert_str_eq(assert_unchanged("./scenes tiny_alternate_stack"), "had none 1\n");
    assert_stood_back("too small for a sample");
}

Test(stacks, an_alternate_one_needs_room_for_one_signal_only)
{
    build_scenes();
    cr_assert_str_eq(assert_unchanged("./scenes tight_alternate_stack"),
                     "had none 1\non it 1, masked 0\nown 1\ndisabled 1\n");
    assert_sampled(0.2);
}

Test(stacks, a_coroutine_needs_no_room_for_a_signal)
{
    build_scenes();
    assert_unchanged("./scenes coroutines");
    assert_sampled(0.2);
}

Test(stacks, the_callers_of_a_new_site_are_taken_on_another_stack)
{
    build_scenes();

    double without = number_in(run_ok("tracerun -q -c -samples ./scenes stack_for_sites"));

    cr_assert_leq(number_in(run_ok(TRACED "./scenes stack_for_sites")), without + 400);
}

Test(stacks, are_those_of_the_compilers_unwinder_at_every_instruction)
{
    const char *out =
        run_ok("gcc -O2 -D_GNU_SOURCE -I\"$SRC\" " PROGRAMS
               "/every_instruction.c -o steps -lm -Wl,-z,lazy "
               "\"$SRC\"/libtrace/sampler/{sample_unwind.c,checked_memory.c,frames/*.c} "
               "\"$SRC\"/common/base/find_object.c; ./steps");

    cr_assert_gt(number_in(out), 5000);
    assert_contains(out, " 0 differences");
}

Test(stacks, the_sample_of_a_wait_is_taken_on_another_stack)
{
    build_scenes();

    double without = number_in(run_ok("tracerun -q -c -samples ./scenes stack_for_wait"));

    cr_assert_leq(number_in(run_ok(TRACED "./scenes stack_for_wait")), without + 600);
}

Test(stacks, a_handler_has_room_where_the_program_has_set_no_alternate_one)
{
    build_scenes();
    cr_assert_str_eq(assert_unchanged("./scenes large_handler threads"), "handled\nhandled\n");
    assert_sampled(0.1);
    assert_unchanged("prlimit --as=1000000000 ./scenes large_handler");
    assert_sampled(0.1);
}

#if defined(__x86_64__) || defined(__aarch64__)
Test(stacks, samples_go_on_after_a_jump_off_an_alternate_one)
{
    build_scenes();
    assert_unchanged("./scenes jump_off_alternate_stack");
    assert_sampled(0.2);
}
#endif
