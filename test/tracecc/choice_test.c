/* Tests which functions get hooks. */
#include "common/base/alloc.h"
#include "test/tracecc/traced.h"

struct expected {
    const char *part;
    long calls;
};

static const struct expected c_work[] = {
    {"work_static_loop", 1}, {"work_inline_loop", 1}, {"work_goto", 1},
    {"work_copy", 1},        {"work_noinline", 3},    {"work_recursion", 6},
    {"work_print", 1},       {"work_calls_only", 1},  {"work_exit", 1},
};

static void assert_calls(const json_t *functions, const struct expected *list, size_t count)
{
    for (size_t i = 0; i < count; i++)
        cr_assert_eq(calls_like(functions, list[i].part), list[i].calls, "%s has %ld calls",
                     list[i].part, calls_like(functions, list[i].part));
}

/* Builds kinds.c with `compiler`, and returns its summary. */
static json_t *trace_c(const char *compiler, const char *launcher)
{
    run_ok("%s " PROGRAMS "kinds.c -o kinds -lm", compiler);
    cr_assert_str_eq(trace(launcher).out, "1.28727e+06\n");
    return summary();
}

static void assert_every_c_function(const json_t *functions)
{
    assert_calls(functions, c_work, COUNT_OF(c_work));
    cr_assert_eq(calls_of(functions, "tiny_square"), 100);
    cr_assert_eq(calls_of(functions, "tiny_three_rounds"), 98);
}

Test(choice, gcc_keeps_the_functions_that_work)
{
    static const char *const compilers[] = {"tracecc -O2 -fchecking", "tracecc -O3 -flto -g"};

    for (size_t i = 0; i < COUNT_OF(compilers); i++) {
        json_t *functions = trace_c(compilers[i], "./kinds");

        assert_calls(functions, c_work, COUNT_OF(c_work));
        cr_assert_eq(calls_like(functions, "tiny_"), 0);
        cr_assert_eq(calls_of(functions, "sleep"), 1);
        cr_assert_eq(calls_at(tree(), ".application/main/work_calls_only/work_static_loop"), 1);
    }
}

Test(choice, clang_keeps_what_is_not_inlined)
{
    json_t *functions = trace_c("TPROF_CC=clang tracecc -O2", "./kinds");

    cr_assert_eq(calls_of(functions, "work_noinline"), 3);
    cr_assert_eq(calls_like(functions, "tiny_"), 0);
}

Test(choice, without_optimisation_every_function_is_kept)
{
    assert_every_c_function(trace_c("tracecc -O0", "./kinds"));
    assert_every_c_function(trace_c("TPROF_CC=clang tracecc", "./kinds"));
}

Test(choice, all_none_and_objects_compiled_by_hand)
{
    assert_every_c_function(trace_c("tracecc -O2 --tprof-functions=all", "./kinds"));
    assert_every_c_function(trace_c("gcc -O2 -finstrument-functions", "tracerun ./kinds"));
    cr_assert_eq(calls_of(trace_c("tracecc -O2 --tprof-functions=none", "./kinds"), "main"), 0);
}

Test(choice, another_gcc_falls_back_to_flags)
{
    write_text("newer gcc", "#!/bin/sh\n"
                            "[ \"$1\" = -v ] && { printf '\\ngcc version 99.1.0 \\n' >&2; exit; }\n"
                            "exec gcc \"$@\"\n");
    struct outcome show =
        run_expecting(0, "chmod +x new*; TPROF_CC='./newer gcc' tracecc --tprof-show -c x.c");

    assert_lacks(show.out, "-fplugin");
    assert_contains(show.err, "tprof: tprof's plugin is for GCC");
    assert_every_c_function(trace_c("TPROF_CC='./newer gcc' tracecc -O2", "./kinds"));
}

Test(choice, an_installation_without_the_plugin_falls_back_to_flags)
{
    run_ok("cp -r \"$(dirname \"$(command -v tracecc)\")/..\" 'a, copy' &&"
           "find 'a, copy' -name 'tprof_gcc.*' -delete &&"
           "'a, copy'/bin/tracecxx -O2 -std=c++17 " PROGRAMS "kinds.cc -o kinds");
    assert_contains(run_expecting(0, "'a, copy'/bin/tracecc --tprof-show x.c").err,
                    "without its GCC plugin");
    trace("./kinds");
    json_t *functions = summary();

    cr_assert_eq(calls_like(functions, "::tiny_at("), 301);
    cr_assert_eq(calls_like(functions, "__normal_iterator") + calls_like(functions, "_mm_"), 0);
    run_ok("rm -r 'a, copy'");
}

/* Builds kinds.cc with `compiler`, checks where its exception leaves the calls, and returns its
 * summary. */
static json_t *trace_cxx(const char *compiler)
{
    run_ok("%s -std=c++17 " PROGRAMS "kinds.cc -o kinds", compiler);
    cr_assert_str_eq(trace("./kinds").out, "3540 72\nonce thrown!\n");
    cr_assert_eq(calls_at(tree(), ".application/main/work_catch()/work_after_catch(char const*)"),
                 1);
    return summary();
}

Test(choice, gcc_keeps_templates_and_lambdas_that_work)
{
    static const struct expected expected[] = {
        {"work_fill<", 1},  {"work_sort()", 1},  {"work_sum()", 1},        {"{lambda(long)", 2},
        {"work_throw(", 1}, {"work_pass_on", 1}, {"{lambda(double", 0},    {"tiny_", 0},
        {"_mm_", 0},        {"std::vector<", 0}, {"__normal_iterator", 0},
    };

    assert_calls(trace_cxx("tracecxx -O2 -fchecking"), expected, COUNT_OF(expected));
}

Test(choice, gcc_leaves_out_system_headers_even_unoptimised)
{
    static const struct expected expected[] = {
        {"::tiny_at(", 301}, {"std::vector<", 0}, {"__normal_iterator", 0}, {"_GLOBAL_", 0}};

    assert_calls(trace_cxx("tracecxx -O0 -static-libstdc++"), expected, COUNT_OF(expected));
}

Test(choice, clang_builds_cxx_with_strings_and_exceptions)
{
    json_t *functions = trace_cxx("TPROF_CXX=clang++ tracecxx -O2");

    cr_assert_eq(calls_like(functions, "tiny_"), 0);
    cr_assert_lt(length_at(functions, "functions"), 15);
    functions = trace_cxx("TPROF_CXX=clang++ tracecxx --tprof-functions=all");
    cr_assert_eq(calls_like(functions, "::tiny_at("), 301);
}

Test(choice, fortran_procedures_and_openmp_bodies)
{
    static const struct expected expected[] = {
        {"work_array_syntax", 1}, {"work_contained", 1}, {"work_in_team", 4}, {"tiny_", 0}};

    run_ok("tracefc -O2 -fchecking -fopenmp " PROGRAMS "kinds.f90 -o kinds");
    assert_contains(trace("./kinds").out, " 3859.0\n");
    json_t *functions = summary();

    assert_calls(functions, expected, COUNT_OF(expected));
    cr_assert_geq(calls_like(functions, "work_parallel"), 1);
}
