/* Tests the wrappers as stand-ins for a compiler. */
#include "common/base/alloc.h"
#include "test/tracecc/traced.h"

#include <stdio.h>

static const char *const compilers[] = {"gcc", "clang"};

Test(wrapper, what_builds_no_program_is_as_with_the_plain_compiler)
{
    static const struct {
        const char *arguments;
        int status;
    } calls[] = {
        {"--version", 0},
        {"-v 2>&1", 0},
        {"", 1},
        {"-E app.c", 0},
        {"-M app.c", 0},
        {"-Werror -S app.c", 0},
        {"-Werror -c -x assembler app.s; rm app.o", 0},
        {"-Werror -fsyntax-only app.c", 0},
        {"-Werror @compile.rsp; rm 'my app.o'", 0},
        {"-Werror -x c - -c -o stdin.o <app.c; rm stdin.o", 0},
        {"-Werror -x c-header sum.c -o sum.gch; rm sum.gch", 0},
        {"-c missing.c", 1},
        {"-c app.c -o", 1},
    };

    run_ok("cp " PROGRAMS "project/*.c .");
    write_text("compile.rsp", "-c app.c\r\n-o 'my app.o'\r\n");
    for (size_t i = 0; i < COUNT_OF(compilers) * COUNT_OF(calls); i++) {
        const char *compiler = compilers[i / COUNT_OF(calls)];
        const char *call = calls[i % COUNT_OF(calls)].arguments;
        int status = calls[i % COUNT_OF(calls)].status;
        char plain[128], wrapped[128];

        snprintf(plain, sizeof plain, "%s %s", compiler, call);
        snprintf(wrapped, sizeof wrapped, "TPROF_CC=%s tracecc %s", compiler, call);

        const char *messages = assert_same_run_expecting(status, plain, wrapped).err;

        cr_assert_eq(count_of(messages, "warning"), 0, "%s: %s", wrapped, messages);
    }
    assert_same_run("mpicxx --version; mpifort --version", "tracecxx --version; tracefc --version");
}

Test(wrapper, sources_from_standard_input_and_response_files_are_traced)
{
    run_ok("cp " PROGRAMS "project/*.c .");
    write_text("sum.rsp", "-c sum.c @more.rsp");
    write_text("more.rsp", "--tprof-functions=all -o \"the sum.o\"");
    run_ok("export TPROF_CC='env clang'; tracecc -Werror @sum.rsp &&"
           "tracecc -Werror 'the sum.o' -o app -x c - <app.c");
    trace("./app");
    cr_assert_eq(calls_at(tree(), ".application/main/sum_below"), 2);
}

Test(wrapper, own_options_and_mistakes)
{
    struct outcome wrong = run_expecting(2, "tracecc --tprof-functions=some x.c");
    struct outcome missing = run_expecting(127, "TPROF_FC=no-such-compiler tracefc x.f90");

    assert_contains(run_ok("TPROF_CXX=g++ tracecxx --tprof-show -c 'a b.cc'"), " -c 'a b.cc'");
    assert_lacks(run_ok("tracecc --tprof-show -c x.c"), "libtrace");
    assert_lacks(run_ok("tracecc --tprof-show --tprof-functions=none x.c"), "-finstrument");
    assert_contains(run_ok("tracefc --tprof-help"), "TPROF_FC");
    assert_contains(wrong.err, "--tprof-functions=some");
    assert_contains(missing.err, "tprof: cannot run no-such-compiler");
}

Test(wrapper, an_mpi_compiler_may_lead_back_to_the_wrapper)
{
    run_ok("OMPI_CC=tracecc mpicc " PROGRAMS "project/{app,sum}.c -o app");
    trace("./app");
    cr_assert_eq(calls_of(summary(), "sum_below"), 2);
}

Test(wrapper, a_library_and_its_program_share_one_recorder)
{
    for (size_t i = 0; i < COUNT_OF(compilers); i++) {
        run_ok("export TPROF_CC=%s; cp " PROGRAMS "project/*.c . &&"
               "tracecc -O2 -Wl,--as-needed,-z,defs -fPIC -shared sum.c -o libsum.so &&"
               "tracecc -O2 -Wl,--as-needed app.c -L. -lsum '-Wl,-rpath,$ORIGIN' -o app",
               compilers[i]);
        cr_assert_str_eq(trace("env -u LD_LIBRARY_PATH ./app").out, "495\n");
        cr_assert_eq(calls_at(tree(), ".application/main/sum_below"), 2);
    }
}

Test(wrapper, mpi_is_linked_as_it_would_be_without_tprof)
{
    run_ok("tracecc -c " PROGRAMS "ranks.c && tracecc -Wl,--as-needed ranks.o -o ranks");
    assert_contains(run_ok("readelf -d ranks"), "[libmpi");

    struct outcome lacking = run_expecting(1, "TPROF_CC=gcc tracecc ranks.o");

    assert_contains(lacking.err, "undefined reference to `MPI_Init'");
    assert_lacks(lacking.err, "tprof:");
}

/* A compiler with a sysroot of its own has a C library that lacks what tprof's was linked with.
 * This one has only what the program needs. */
Test(wrapper, links_with_an_older_c_library)
{
    write_text("old.c", "void printf(void) {} void __libc_start_main(void) {}\n");
    run_ok("mkdir old; gcc -w -shared -fPIC -nostdlib -Wl,-soname,libc.so.6 old.c -o old/libc.so\n"
           "TPROF_CC='gcc -Lold' tracecc " PROGRAMS "project/{app,sum}.c -o app");
    cr_assert_str_eq(trace("./app").out, "495\n");
    cr_assert_eq(calls_at(tree(), ".application/main/sum_below"), 2);
}

Test(wrapper, what_a_library_lacks_or_has_is_not_blamed_on_hooks)
{
    write_text("library.c", "void lacking(void); void call(void) { lacking(); }\n");
    write_text("main.c", "void call(void); int main(void) { call(); }\n");
    run_ok("gcc -shared -fPIC library.c -o libcall.so.1");

    struct outcome link =
        run_expecting(1, "TPROF_CC=gcc tracecc --tprof-functions=all main.c libcall.so.1");

    assert_contains(link.err, "undefined reference to `lacking'");
    assert_lacks(link.err, "tprof:");
    write_text("sine.c", "double sin(double); int main(int count) { return sin(count); }\n");
    link = run_expecting(1, "TPROF_CC=gcc tracecc --tprof-functions=all sine.c");
    assert_contains(link.err, "undefined reference to `sin'");
    assert_lacks(link.err, "tprof:");
}

Test(wrapper, a_static_program_is_built_with_a_warning)
{
    struct outcome link =
        run_expecting(0, "TPROF_CC=gcc tracecc -static " PROGRAMS "project/{app,sum}.c");

    cr_assert_eq(count_of(link.err, "\n"), 1);
    assert_contains(link.err, "without -static");
    cr_assert_str_eq(run_ok("./a.out && ls"), "495\na.out\n");
}

Test(wrapper, inline_functions_without_a_definition_link_or_are_named)
{
    for (size_t i = 0; i < COUNT_OF(compilers); i++) {
        run_ok("TPROF_CC=%s tracecc -O2 " PROGRAMS "c99_inline.c -o %s", compilers[i],
               compilers[i]);

        struct outcome all = run(
            "TPROF_CC=%s tracecc --tprof-functions=all -O2 " PROGRAMS "c99_inline.c", compilers[i]);
        int hints = count_of(all.err, "tprof: if twice") + count_of(all.err, "tprof: if digits");

        cr_assert(all.status == 0 || (all.status == 1 && hints > 0), "%s", all.err);
    }
    cr_assert_str_eq(trace("./clang").out, "4\n");
    cr_assert_str_eq(trace("./gcc").out, "4\n");
    cr_assert_eq(calls_of(summary(), "digits"), 1);
}

static void assert_project_is_traced(void)
{
    cr_assert_str_empty(run_ok("find . -name 'tprof-*'"));
    trace("traced/app");
    cr_assert_eq(calls_at(tree(), ".application/main/sum_below"), 2);
}

Test(wrapper, cmake_sees_the_plain_compiler)
{
    assert_same_run("CC=mpicc CXX=mpicxx FC=mpifort cmake " PROGRAMS "project -B plain |"
                    "grep answers:",
                    "CC=tracecc CXX=tracecxx FC=tracefc cmake " PROGRAMS "project -B traced |"
                    "grep answers:");
    run_ok("make -C traced");
    assert_project_is_traced();
    trace("traced/greet_cxx && rm -r result && traced/greet_fortran");
    cr_assert_geq(calls_of(summary(), "main"), 1);
}

Test(wrapper, autoconf_and_libtool_see_the_plain_compiler)
{
    run_ok("cp -r " PROGRAMS "project traced && chmod -R u+w traced && autoreconf -i traced");
    assert_contains(run_ok("cd traced && ./configure CC=tracecc && make"),
                    "answers: runs=yes recorder=no\n");
    assert_project_is_traced();
}
