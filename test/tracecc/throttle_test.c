/* Tests throttling, which stops recording the functions that are very frequent and short. */
#include "common/base/alloc.h"
#include "test/tracecc/traced.h"

#include <stdlib.h>

#ifdef __x86_64__
#define PATCHED "code patched\n"
#else
#define PATCHED "code as built\n"
#endif

static void build(const char *compiler)
{
    run_ok("%s -O2 -pthread " PROGRAMS "frequent.c -o frequent", compiler);
}

static void with_each_plugin(void (*check)(void))
{
    build("tracecc");
    check();
    build("TPROF_CC=clang tracecc");
    check();
}

static bool is_throttled(const json_t *functions, const char *name)
{
    const json_t *row = find_row(functions, "functions", "name", name);

    cr_assert_not_null(row, "%s has no row", name);
    return flag_at(row, "throttled");
}

Test(throttle, a_hundred_million_calls_leave_a_small_marked_trace)
{
    static const char *const compilers[] = {"tracecc", "TPROF_CC=clang tracecc -fno-plt",
                                            "TPROF_CC=./clang-other tracecc",
                                            "tracecc --tprof-functions=all -fno-plt"};

    write_text("clang-other", "#!/bin/sh\nexec clang \"$@\"\n");
    run_ok("chmod +x clang-other");
    for (size_t i = 0; i < COUNT_OF(compilers); i++) {
        build(compilers[i]);
        struct outcome outcome = record("./frequent repeat 100000000");
        json_t *functions = summary();

        cr_assert_str_eq(outcome.out, "4999999950000000, errno kept\n");
        assert_contains(outcome.err, PATCHED);
        cr_assert(is_throttled(functions, "one_line") && !is_throttled(functions, "repeat"));
        cr_assert_geq(calls_of(functions, "one_line"), 100000);
        cr_assert_lt(number_in(run_ok("du -sb result")), 20000000);
    }
    for (const char *const *command = (const char *[]){"-s", "summary", "tree", NULL}; *command;
         command++) {
        const char *text = run_ok("tprof %s result 2>&1", *command);

        assert_contains(text, "one_line [throttled]");
        assert_contains(text, "lower bound");
    }
}

Test(throttle, what_is_not_both_frequent_and_short_is_counted_exactly)
{
    build("tracecc");
    assert_contains(record("./frequent spread 99999").err, "code as built");
    json_t *functions = summary();

    cr_assert_eq(calls_of(functions, "one_line"), 3 * 99999);
    cr_assert_not(is_throttled(functions, "one_line"));

    record("./frequent slow 110000");
    cr_assert_eq(calls_of(summary(), "three_microseconds"), 110000);
}

Test(throttle, off_records_every_call_and_info_warns_of_the_cost)
{
    build("tracecc");
    /* So many calls cost over 5% even of a run that the machine holds up for a moment. */
    record("tracerun --throttle off ./frequent repeat 3000000");
    cr_assert_eq(calls_of(summary(), "one_line"), 3000000);
    assert_contains(run_ok("tprof info result 2>&1"), "more than 5%");

    record("./frequent idle 0");
    assert_contains(run_ok("tprof info result"), "Tracer's cost");
    assert_lacks(run_ok("tprof info result 2>&1"), "more than 5%");
}

static void check_recursion(void)
{
    trace("./frequent recurse 700000");
    json_t *calls = tree();

    cr_assert(is_throttled(summary(), "descend"));
    cr_assert_eq(calls_at(calls, ".application/main/recurse/sibling"), 100);
    cr_assert_eq(calls_at(calls, ".application/main/recurse/callee"), 1);
}

Test(throttle, recursion_stays_balanced_and_callees_move_up)
{
    with_each_plugin(check_recursion);
}

static void check_crowd(void)
{
    trace("./frequent crowd 1000000");
    json_t *calls = tree();

    cr_assert(is_throttled(summary(), "shared"));
    cr_assert_eq(calls_at(calls, "visitor/shared"), 3);
    cr_assert_eq(calls_at(calls, "visitor/large_sibling"), 3);
    cr_assert_eq(calls_at(calls, "visitor/sibling"), 3);
}

Test(throttle, other_threads_may_be_inside_the_function)
{
    with_each_plugin(check_crowd);
}

static void check_forbidden(void)
{
    struct outcome outcome = record("./frequent forbidden 10000000");

    cr_assert_str_eq(outcome.out, "49999995000000, errno kept\n");
    assert_contains(outcome.err, "code as built");
    cr_assert(is_throttled(summary(), "one_line"));
    cr_assert_lt(number_in(run_ok("du -sb result")), 20000000);
}

Test(throttle, hooks_return_early_where_code_cannot_be_changed)
{
    with_each_plugin(check_forbidden);
}

static void check_pause(void)
{
    assert_contains(trace("tracerun --paused ./frequent resume 1000000").err, PATCHED);
    assert_contains(run_ok("tprof summary result 2>&1"), "Throttled: descend, one_line.");
    cr_assert_eq(calls_of(summary(), "descend"), 0);
    cr_assert_eq(calls_at(tree(), ".application/main/resume_late/callee"), 1);
    cr_assert_eq(calls_at(tree(), ".application/main/resume_late/repeat"), 1);

    assert_contains(trace("tracerun --paused ./frequent resume 99000").err, "code as built");
    cr_assert_eq(calls_of(summary(), "one_line"), 10);
}

Test(throttle, calls_in_a_pause_count)
{
    with_each_plugin(check_pause);
}

/* The first flush of a small buffer fails. */
#define STOPPED                                                                                    \
    "env TPROF_MAX_SIZE=100k strace -f --seccomp-bpf -o /dev/null -e trace=pwrite64 -e "           \
    "inject=pwrite64:error=EIO:when=2+"

Test(throttle, hooks_stop_costing_once_recording_has_stopped)
{
    static const char *const cases[] = {"repeat", "spread"};

    build("tracecc");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome outcome = run_expecting(
            0, "rm -rf result; TPROF_DIR=result " STOPPED " ./frequent %s 5000000", cases[i]);

        assert_contains(outcome.out, "errno kept");
        assert_contains(outcome.err, "recording stops");
        assert_contains(outcome.err, PATCHED);
        assert_valid_partial("result");
        cr_assert(is_throttled(summary(), "one_line"));
    }
    assert_contains(record(STOPPED " ./frequent slow 210000").err, "code as built");
}
