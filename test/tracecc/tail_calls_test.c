/* Tests programs that loop through tail calls. */
#include "test/tracecc/traced.h"

/* With a frame for each call, the longer run would need at least 3 MB of stack. */
static json_t *assert_loops_in_place(const char *compiler)
{
    run_ok("%s -O2 " PROGRAMS "tail_calls.c -o plain\n"
           "TPROF_CC='%s' tracecc -O2 -g " PROGRAMS "tail_calls.c -o traced",
           compiler, compiler);
    assert_same_run("ulimit -s 1024; ./plain 200000",
                    "ulimit -s 1024; rm -rf long; TPROF_DIR=long ./traced 200000");
    trace("./traced 1000");
    json_t *functions = summary();

    cr_assert_eq(calls_like(functions, "is_even"), 500);
    cr_assert_eq(calls_like(functions, "is_odd"), 500);
    return tree();
}

Test(tail_calls, a_cycle_needs_no_stack_with_gcc)
{
    json_t *calls = assert_loops_in_place("gcc -fchecking");

    cr_assert_eq(calls_at(calls, ".application/main/count_down"), 1000);
    cr_assert_eq(calls_at(calls, ".application/main/sum_to"), 1000);
    cr_assert_eq(calls_at(calls, ".application/main/parity/is_odd"), 500);
    cr_assert_eq(calls_at(calls, ".application/main/tick") +
                     calls_at(calls, ".application/main/tock"),
                 1000);

    calls = assert_loops_in_place("g++ -fchecking");
    cr_assert_eq(calls_at(calls, ".application/main/tick(long)") +
                     calls_at(calls, ".application/main/tock(long)"),
                 1001);
}

Test(tail_calls, a_cycle_needs_no_stack_with_clang)
{
    json_t *calls = assert_loops_in_place("clang");

    cr_assert_eq(calls_at(calls, ".application/main/parity/is_odd"), 500);
    cr_assert_eq(calls_at(calls, ".application/main/tick") +
                     calls_at(calls, ".application/main/tock"),
                 1000);
}

Test(tail_calls, a_call_that_its_caller_may_catch_stays_inside_it)
{
    write_text("catch.cc", "__attribute__((noinline)) int down(int left) {\n"
                           "  if (left == 0) throw 1;\n"
                           "  try { return down(left - 1); } catch (int) { return left; } }\n"
                           "int main(int count, char **) { return down(count + 1) - 1; }\n");
    trace("tracecxx -O2 catch.cc -o catch; ./catch");
    cr_assert_eq(calls_at(tree(), ".application/main/down(int)/down(int)/down(int)"), 1);
}
