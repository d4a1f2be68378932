/* Tests the recorded call stack under exceptions, jumps, coroutines, signal handlers, recursion and
 * threads. */
#include "test/record/toolchains.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void assert_caught(long times)
{
    const json_t *tree = report("tree result");

    cr_assert_eq(calls_at(tree, ".application/main/catcher/first/second/third"), times);
    cr_assert_eq(calls_at(tree, ".application/main/catcher/afterwards"), times);
}

Test(stack, an_exception_closes_the_frames_it_leaves)
{
    FOR_EACH_TOOLCHAIN (toolchain) {
        if (!toolchain->is_cxx)
            continue;
        trace(toolchain, "stack", "catches throw 100");
        assert_valid("result");
        assert_caught(100);
    }
}

Test(stack, longjmp_closes_the_frames_it_leaves)
{
    FOR_EACH_TOOLCHAIN (toolchain) {
        trace(toolchain, "stack", "catches jump 100000");
        assert_caught(100000);
        cr_assert_eq(number_at(report("info result"), "repairs"), 300000);
        trace(toolchain, "stack", "catches jump 10");
        assert_valid("result");
    }
}

Test(stack, longjmp_closes_inlined_frames_too)
{
    write_text("inlined.c", "#include <setjmp.h>\n"
                            "static jmp_buf target;\n"
                            "__attribute__((noinline)) void jump(void) { longjmp(target, 1); }\n"
                            "static inline void inlined(void) { jump(); }\n"
                            "__attribute__((noinline)) void after(void) { __asm__(\"\"); }\n"
                            "int main(void) { if (!setjmp(target)) inlined(); after(); }\n");
    run_ok("TPROF_CC=gcc tracecc --tprof-functions=all -O2 -D_FORTIFY_SOURCE=2 inlined.c &&\n"
           "TPROF_DIR=result ./a.out");

    const json_t *tree = report("tree result");

    cr_assert_eq(calls_at(tree, ".application/main/inlined/jump"), 1);
    cr_assert_eq(calls_at(tree, ".application/main/after"), 1);
}

Test(stack, coroutines_keep_exact_counts_and_the_repair_is_reported)
{
    FOR_EACH_TOOLCHAIN (toolchain) {
        trace(toolchain, "stack", "swaps");
        assert_valid("result");

        const json_t *summary = report("summary result");

        cr_assert(calls_of(summary, "ping") == 1000 && calls_of(summary, "pong") == 1000);
        cr_assert_eq(calls_of(summary, "coroutine"), 1);
        cr_assert_gt(number_at(report("info result"), "repairs"), 0);
    }
}

Test(stack, a_handler_that_interrupts_the_recorder_is_recorded_or_counted)
{
    FOR_EACH_TOOLCHAIN (toolchain) {
        struct outcome outcome = trace(toolchain, "stack", "is-interrupted");
        char *rest;
        long calls = strtol(strstr(outcome.err, "counts ") + 7, &rest, 10);
        long handled = strtol(rest, NULL, 10);
        const json_t *summary = report("summary result");

        cr_assert(calls > 0 && handled > 0, "%s", outcome.err);
        cr_assert_eq(calls_of(summary, "leaf"), calls);
        cr_assert_eq(calls_of(summary, "handler") +
                         number_at(report("info result"), "lost_events") / 2,
                     handled);
    }
    assert_valid("result");
}

Test(stack, recording_goes_on_after_a_handler_jumps_out_of_the_recorder)
{
    FOR_EACH_TOOLCHAIN (toolchain) {
        trace(toolchain, "stack", "is-interrupted jump");
        cr_assert_eq(calls_at(report("tree result"), ".application/main/afterwards"), 1);
        cr_assert(is_complete(report("info result")));
    }
    assert_valid("result");
}

Test(stack, deep_recursion_is_exact_and_not_throttled)
{
    FOR_EACH_TOOLCHAIN (toolchain) {
        build(toolchain, "stack");
        run_ok("TPROF_DIR=result ./stack recurses 100000");

        const json_t *summary = report("summary result");
        const json_t *row = find_row(summary, "functions", "name", "descend");

        cr_assert_eq(number_at(row, "calls"), 100000);
        cr_assert(json_is_false(json_object_get(row, "throttled")));
        cr_assert_leq(number_at(row, "inclusive_s"),
                      number_at(find_row(summary, "functions", "name", "main"), "inclusive_s"));
    }
    assert_valid("result");
}

Test(stack, threads_keep_their_events_however_they_end)
{
    FOR_EACH_TOOLCHAIN (toolchain) {
        build(toolchain, "stack");
        assert_same_run("plain/stack ends-threads",
                        "ulimit -n 16; TPROF_DIR=result ./stack ends-threads");
        assert_valid("result");

        const json_t *summary = report("summary result");

        cr_assert_eq(calls_of(summary, "worker"), 43);
        cr_assert_eq(calls_of(summary, "destructor"), 42, "all but the detached one have ended");
        cr_assert_eq(calls_of(summary, "leaf"), 42);
        cr_assert(is_complete(report("info result")));
    }
}

Test(stack, the_monotonic_clock_gives_the_same_calls)
{
    build(toolchains, "stack");
    run_ok("TPROF_CLOCK=monotonic TPROF_DIR=result ./stack catches jump 10");
    assert_contains(run_ok("otf2-print -G result/traces.otf2"), "Ticks per Seconds: 1000000000,");
    assert_valid("result");
    assert_caught(10);
}

/* setarch turns address randomisation off, because ThreadSanitizer cannot always place its shadow
 * memory with it on. */
Test(stack, the_recorder_has_no_data_race)
{
    run_ok("flags='-O1 -g -fsanitize=thread -D_GNU_SOURCE -fvisibility=hidden"
           " -DTPROF_SHOW_TO_SANITIZER'\n"
           /* The sanitizer calls these wrappers before it can run instrumented code. */
           "GLOBIGNORE=\"$SRC/libtrace/record/wrap_signal.c\"\n"
           "clang $flags -I\"$SRC\" -shared -fPIC \"$SRC\"/libtrace/record/{,setup/}*.c"
           " \"$SRC\"/common/{format/*,settings/*,filter/{match,parse},sums/*}.c"
           " \"$SRC\"/common/base/{pages,ranks,program,find_object}.c"
           " -o libtrace.so &&\n"
           "clang $flags -I\"$SRC\" -finstrument-functions " PROGRAMS
           "/racing.c $PWD/libtrace.so &&\n"
           "ln -s \"$BUILD\"/tools/convert/tprof-convert .");

    struct outcome outcome = run_expecting(0, "TPROF_DIR=result setarch -R ./a.out");

    cr_assert_eq(count_of(outcome.err, "ThreadSanitizer"), 0, "%s", outcome.err);
    cr_assert_eq(calls_of(report("summary result"), "race"), 4);
}

Test(stack, an_inlined_call_costs_no_more_below_many_open_phases)
{
    write_text("leak.c", "#include <stdlib.h>\n#include <tprof.h>\nvolatile int sum;\n"
                         "static inline __attribute__((always_inline)) void inner(int n)\n"
                         "{ for (int i = 0; i < n; i++) sum++; if (sum == -1) abort(); }\n"
                         "__attribute__((noipa)) void leak(int n) { while (n--) "
                         "tprof_begin(\"x\"), inner(sum & 1); }\n"
                         "int main(int n, char **w) { leak(atoi(w[1])); }\n");
    run_ok("TPROF_CC=gcc tracecc -O2 leak.c -o leak");
    setenv("TPROF_THROTTLE", "off", 1);
    cr_assert_lt(instructions_in("leak", "./leak 5000"),
                 15 * instructions_in("leak", "./leak 500"));
    cr_assert_gt(calls_of(report("summary result"), "inner"), 0);
}
