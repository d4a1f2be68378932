/* Tests which functions the Clang plugin gives hooks, and that its relays change nothing. A relay
 * is the small function through which the program's code calls a hook. */
#include "common/base/alloc.h"
#include "test/tracecc/traced.h"

#include <stdlib.h>

static void choose_clang(void)
{
    setenv("TPROF_CC", "clang", 1);
    setenv("TPROF_CXX", "clang++", 1);
}

TestSuite(clang, .init = choose_clang);

/* The plain compiler links the object, so the object must need nothing of tprof's. */
Test(clang, arguments_and_results_survive_any_hook)
{
    static const char *const options[] = {
        "-O2 -g",
        "-O3 -march=native -fPIC",
        "-O1 -fno-pic -no-pie -fno-omit-frame-pointer",
        "-Os -march=native -flto",
        "-O2 -flto=thin -fno-plt",
        "-O0",
#ifdef __x86_64__
        "-O2 -mcmodel=large -fcf-protection",
#endif
    };

    run_ok("gcc -march=native -c " PROGRAMS "rough_hooks.c");
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        run_ok("set -- %s; clang \"$@\" " PROGRAMS "registers.c -o plain &&"
               "tracecc \"$@\" -c " PROGRAMS "registers.c &&"
               "clang \"$@\" registers.o rough_hooks.o -o hooked",
               options[i]);
        /* These are main, twelve shape_* functions, and two recursive calls of one of them. */
        cr_assert_str_eq(assert_same_run("./plain", "./hooked").err, "15 entries, 15 exits\n", "%s",
                         options[i]);
    }
}

Test(clang, an_object_that_the_plain_compiler_links_is_traced_under_tracerun)
{
    run_ok("tracecc -O2 -fno-pic -c " PROGRAMS "registers.c && clang -no-pie registers.o -o app &&"
           "clang -static registers.o -o static");
    cr_assert_str_eq(trace("tracerun ./app").out, run_ok("./static"));
    cr_assert_eq(calls_like(summary(), "shape_"), 14);
    cr_assert_eq(calls_at(tree(), ".application/main/shape_early_return/shape_early_return"), 1);
}

static json_t *trace_callbacks(const char *compiler)
{
    run_ok("%s " PROGRAMS "callbacks.cc -pthread -o callbacks", compiler);
    cr_assert_str_eq(trace("./callbacks").out, "1998000 101\n");
    cr_assert_eq(calls_like(summary(), "sort_and_count("), 1);
    return summary();
}

Test(clang, the_cxx_library_appears_only_where_it_stands_for_the_program)
{
    json_t *functions = trace_callbacks("tracecxx -O2");

    cr_assert_eq(calls_like(functions, "_loop<") + calls_like(functions, "_Rb_tree"), 0);
    cr_assert_eq(calls_like(functions, "::_M_invoke("), 3);
    cr_assert_eq(calls_like(functions, "::_M_run("), 1);

    functions = trace_callbacks("tracecxx -O0");
    cr_assert_eq(calls_like(functions, "add_up("), 4);
    cr_assert_gt(calls_like(functions, "call_thrice("), 0);
    cr_assert_eq(calls_like(functions, "std::"), calls_like(functions, "call_thrice("));
}

Test(clang, another_clang_falls_back_to_flags)
{
    write_text("clang++-99", "#!/bin/sh\nexec clang++ \"$@\"\n");
    write_text("vendor", "#!/bin/sh\necho 'Vendor clang version 14.0.6' >&2\n");
    run_ok("chmod +x clang++-99 vendor");
    for (const char *const *name = (const char *[]){"clang++-99", "vendor", NULL}; *name; name++) {
        struct outcome show =
            run_expecting(0, "TPROF_CXX=./%s tracecxx --tprof-show -c x.cc", *name);

        assert_contains(show.out, "-finstrument-functions-after-inlining");
        assert_lacks(show.out, "plugin");
        assert_contains(show.err, "so the C++ library gets hooks too");
    }
    cr_assert_gt(calls_like(trace_callbacks("TPROF_CXX=./clang++-99 tracecxx -O2"), "_loop<"), 0);
}

Test(clang, the_plugin_goes_to_its_clang_by_any_name_and_to_no_other_compiler)
{
    static const char *const ways[] = {"TPROF_CC='env clang'", "TPROF_CC=./cc",
                                       "TPROF_CC= OMPI_CC=clang",
                                       "TPROF_CC=mpicc.mpich MPICH_CC=clang"};

    run_ok("ln -s \"$(command -v clang)\" cc");
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        assert_contains(run_ok("%s tracecc --tprof-show -c x.c", ways[i]), "tprof_clang.so");
    run_ok("TPROF_CC=mpicc.mpich tracecc -cc=clang -c " PROGRAMS "ranks.c");
    assert_contains(run_ok("TPROF_CC= OMPI_CXX=clang++ tracecc --tprof-show -c x.c"),
                    "tprof_gcc.so");
}

static void trace_halves(const char *outer, const char *inner, const char *options)
{
    run_ok("set -- -O2 -fopenmp %s " PROGRAMS "halves.c;"
           "TPROF_CC=%s tracecc \"$@\" -DINNER -c -o inner.o && TPROF_CC=%s tracecc \"$@\" inner.o",
           options, inner, outer);
    cr_assert_str_eq(trace("./a.out").out, "back\n272\n");

    json_t *calls = tree();

    cr_assert_eq(calls_at(calls, ".application/main/outer/inner/stay"), 1);
    cr_assert_eq(calls_at(calls, ".application/main/outer/inner/jump"), 1);
    cr_assert_eq(calls_at(calls, ".application/main/outer/stay"), 1);
    cr_assert_eq(calls_of(summary(), "in_team"), 3);
}

Test(clang, calls_nest_across_compilers_jumps_and_teams)
{
    trace_halves("clang", "gcc", "");
    trace_halves("gcc", "clang", "");
    cr_assert_eq(calls_of(summary(), "tiny_twice"), 30);
}

Test(clang, openmp_constructs_are_named_after_the_function_that_they_were_written_in)
{
    /* Clang numbers a file in the current folder 0, which libdw takes for none. */
    run_ok("cp " PROGRAMS "halves.c . && tracecc -O2 -DINNER -c halves.c &&"
           "tracecc -O2 -g -fopenmp halves.c halves.o");
    trace("./a.out");

    json_t *functions = summary();

    cr_assert_eq(calls_like(functions, "omp parallel start_team@halves.c:"), 3);
    cr_assert_eq(calls_like(functions, "omp barrier start_team@halves.c:"), 3);
    cr_assert_eq(calls_like(functions, "outlined"), 0);
}

Test(clang, what_the_linker_will_inline_gets_no_hooks)
{
    trace_halves("clang", "clang", "-flto");
    cr_assert_eq(calls_of(summary(), "tiny_twice"), 0);
    trace_halves("clang", "clang", "-flto=thin");
    cr_assert_eq(calls_of(summary(), "tiny_twice"), 0);
}

Test(clang, code_for_a_device_gets_no_hooks)
{
    const char *code = run_ok("tracecc -O2 -target nvptx64 -S -o - " PROGRAMS "project/sum.c");

    assert_contains(code, "sum_below");
    assert_lacks(code, "__cyg_profile");
}
