/* Tests programs and options that hooks could upset. */
#include "common/base/alloc.h"
#include "test/tracecc/traced.h"

static void build(const char *compiler, const char *options)
{
    struct outcome outcome =
        run_expecting(0, "TPROF_CC=%s tracecc %s " PROGRAMS "delicate.c -lm", compiler, options);

    cr_assert_str_empty(outcome.err, "%s: %s", options, outcome.err);
}

Test(delicate, resolvers_naked_functions_and_floating_point_flags)
{
    static const char *const builds[][2] = {
        {"gcc", "-O0"},
        {"gcc", "-O2 -no-pie -Wl,-z,now"},
        {"clang", "-O0"},
        {"clang", "-O2"},
        {"clang", "-O2 -fPIC -fno-semantic-interposition"},
    };

    for (size_t i = 0; i < COUNT_OF(builds); i++) {
        build(builds[i][0], builds[i][1]);
        cr_assert_str_eq(trace("./a.out").out, "2 2, flags 0\n", "%s", builds[i][1]);
        cr_assert_geq(calls_of(summary(), "frequent"), 100000);
    }
    cr_assert_str_eq(trace("tracerun -c memory,samples ./a.out").out, "2 2, flags 0\n");
}

Test(delicate, gprof_still_counts)
{
    build("clang", "-O2 -pg");
    trace("env -u GMON_OUT_PREFIX ./a.out");
    cr_assert_str_eq(run_ok("gprof -b -p | awk '$NF == \"frequent\" { print $4 }'"), "250000\n");
    cr_assert_geq(calls_of(summary(), "frequent"), 100000);
}

Test(delicate, address_sanitizer_still_finds_a_use_after_return)
{
    run_ok("TPROF_CC=clang tracecc -O1 -fsanitize=address " PROGRAMS "delicate.c -lm");
    assert_contains(
        run_expecting(1, "ASAN_OPTIONS=detect_stack_use_after_return=1 ./a.out read").err,
        "stack-use-after-return");
}

Test(delicate, a_thread_sanitizer_that_is_linked_in_starts_first)
{
    static const char *const compilers[] = {"TPROF_CC=clang tracecc",
                                            "TPROF_CC=gcc tracecc -static-libtsan"};

    for (size_t i = 0; i < COUNT_OF(compilers); i++) {
        run_ok("%s -O1 -fsanitize=thread " PROGRAMS "project/{app,sum}.c", compilers[i]);
        cr_assert_str_eq(trace("./a.out").out, "495\n");
        cr_assert_eq(calls_of(summary(), "sum_below"), 2);
    }
}

#ifdef __x86_64__
Test(delicate, a_split_stack_and_a_medium_code_model_link)
{
    static const char *const options[] = {"-fsplit-stack -fuse-ld=gold",
                                          "-mcmodel=medium -Wl,-z,text"};

    for (size_t i = 0; i < COUNT_OF(options); i++) {
        run_ok("TPROF_CC=clang tracecc -O2 %s " PROGRAMS "project/{app,sum}.c", options[i]);
        cr_assert_str_eq(trace("./a.out").out, "495\n");
        cr_assert_eq(calls_of(summary(), "sum_below"), 2);
    }
}
#endif

Test(delicate, an_exception_closes_what_the_linker_could_inline)
{
    run_ok("export TPROF_CXX=clang++; set -- -O2 -flto " PROGRAMS "passing_throw.cc;"
           "tracecxx \"$@\" -DINNER -c -o inner.o && tracecxx \"$@\" inner.o");
    trace("./a.out");
    cr_assert_eq(calls_at(tree(), ".application/main/pass_on()/fail()"), 1);
    cr_assert_eq(calls_at(tree(), ".application/main/afterwards()"), 1);
}
