/* Tests filters, phases and pauses in a running program. */
#include "test/tracecc/traced.h"

#define INCLUDE_DIR "\"$(dirname \"$(command -v tracecc)\")/../include\""

Test(control, phases_nest_with_functions_across_a_pause)
{
    run_ok("tracecc -O2 -std=c99 -Wall -Wextra -pedantic -Werror " PROGRAMS "phases.c -o phases");
    cr_assert_str_eq(trace("./phases").out, "8\n");
    json_t *calls = tree(), *functions = summary();

    cr_assert_eq(calls_at(calls, ".application/main/phase 0/step"), 2);
    cr_assert_eq(calls_at(calls, ".application/main/phase 1/step"), 2);
    cr_assert_eq(calls_at(calls, ".application/main/by helpers/step"), 1);
    cr_assert_eq(calls_of(functions, "by helpers"), 1);
    cr_assert_eq(calls_at(calls, ".application/main/ends in the pause/pausing"), 1);
    cr_assert_eq(calls_at(calls, ".application/main/resuming/step"), 1);
    cr_assert_eq(calls_at(calls, ".application/main/step"), 1);
    cr_assert_eq(calls_of(functions, "step"), 7);
    cr_assert_eq(calls_of(functions, "within the pause") + calls_of(functions, "never begun"), 0);

    trace("tracerun --paused ./phases");
    functions = summary();
    cr_assert_eq(calls_of(functions, "step"), 2);
    cr_assert_eq(calls_like(functions, "phase "), 0);
}

Test(control, the_header_needs_no_library)
{
    run_ok("clang++ -Wall -Werror -x c++ -I" INCLUDE_DIR " " PROGRAMS "phases.c -o phases");
    cr_assert_str_eq(run_ok("./phases && ls"), "8\nphases\n");
    trace("tracerun ./phases");
    cr_assert_eq(calls_at(tree(), ".application/phase 0"), 2);
}

Test(control, the_fortran_module_works_with_and_without_tprof)
{
    run_ok("tracefc -O2 " PROGRAMS "phases.f90 -o traced && mkdir alone && cd alone && gfortran "
           "-std=f2008 -Wall -Werror " INCLUDE_DIR "/tprof.f90 " PROGRAMS "phases.f90 -ldl");
    cr_assert_str_eq(run_ok("alone/a.out && ls"), "done\nalone\ntraced\n");
    trace("./traced");
    json_t *functions = summary();

    cr_assert_eq(calls_of(functions, "solve"), 2);
    cr_assert_eq(calls_of(functions, "inner"), 1);
    trace("tracerun alone/a.out");
    cr_assert_eq(calls_at(tree(), ".application/solve/inner"), 1);
}

Test(control, pcontrol_pauses_each_rank_of_a_position_independent_program)
{
    run_ok("tracecc -O2 -fPIE -pie " PROGRAMS "ranks.c -o ranks");
    trace("mpirun -n 2 ./ranks");
    json_t *functions = summary();

    cr_assert_eq(calls_of(functions, "local"), 4);
    cr_assert_eq(calls_like(functions, "local"), 4);
    cr_assert_eq(calls_of(functions, "MPI_Barrier"), 4);
    cr_assert_eq(calls_at(tree(), ".application/main/MPI_Finalize"), 2);
}

Test(control, a_filter_drops_functions_and_phases)
{
    write_text("my filter", "SCOREP_REGION_NAMES_BEGIN # what I know\r\n"
                            "  EXCLUDE phase\\ * *ing\r\n"
                            "  INCLUDE MANGLED resuming phase?1\r\n"
                            "SCOREP_REGION_NAMES_END\r\n");
    run_ok("tracecc -O2 " PROGRAMS "phases.c -o phases");
    trace("tracerun --filter 'my filter' ./phases");
    json_t *calls = tree();

    cr_assert_eq(calls_at(calls, ".application/main/step"), 3);
    cr_assert_eq(calls_at(calls, ".application/main/phase 1/step"), 2);
    cr_assert_eq(calls_at(calls, ".application/main/resuming/step"), 1);
    cr_assert_eq(calls_like(summary(), "starting"), 0);
}

Test(control, file_rules_need_debug_information)
{
    write_text("files", "SCOREP_FILE_NAMES_BEGIN EXCLUDE */project/* INCLUDE sum.c");
    run_ok("tracecc -g " PROGRAMS "project/{app,sum}.c -o app && strip -g app -o bare");
    trace("TPROF_FILTER=files ./app");
    cr_assert_eq(calls_at(tree(), ".application/sum_below"), 2);
    assert_contains(trace("TPROF_FILTER=files ./bare").err, "build it with -g");
}

Test(control, a_wrong_filter_is_reported_with_its_line)
{
    write_text("wrong", "SCOREP_REGION_NAMES_BEGIN\n\n  main\n");
    run_ok("tracecc " PROGRAMS "project/{app,sum}.c -o app");
    struct outcome refused = run_expecting(2, "tracerun --filter wrong ./app");
    struct outcome warned = trace("TPROF_FILTER=wrong ./app");

    cr_assert_str_empty(refused.out);
    assert_contains(refused.err, "wrong:3: expected EXCLUDE or INCLUDE");
    assert_contains(warned.err, "wrong:3: expected EXCLUDE or INCLUDE");
    cr_assert_str_eq(warned.out, "495\n");
}
