/* Tests which functions a filter matches, and that the program does not notice the matching. */
#include "test/tracecc/traced.h"

#define REGIONS "SCOREP_REGION_NAMES_BEGIN "

static json_t *filtered(const char *rules, const char *command)
{
    run_ok("echo '" REGIONS "%s' >filter; rm -rf result\n"
           "TPROF_FILTER=filter TPROF_DIR=result %s",
           rules, command);
    return summary();
}

Test(filter, a_hook_may_run_inside_malloc_and_on_a_small_stack)
{
    run_ok("tracecxx -O1 -g -pthread -Wl,-z,now " PROGRAMS "interrupted.cc -o interrupted");
    write_text("filter", "SCOREP_FILE_NAMES_BEGIN INCLUDE *.cc SCOREP_FILE_NAMES_END " REGIONS
                         "EXCLUDE *dropped*");
    cr_assert_str_eq(trace("TPROF_FILTER=filter ./interrupted").out, "4 calls on little stack\n");
    json_t *functions = summary();

    cr_assert_eq(calls_like(functions, "void kept<"), 2);
    cr_assert_eq(calls_of(functions, "kept phase"), 1);
    cr_assert_eq(calls_like(functions, "dropped"), 0);
}

Test(filter, the_program_sees_no_child_and_needs_no_free_descriptor)
{
    write_text("library.c", "void dropped(void) {}\n");
    run_ok("tracecc -shared -fPIC library.c -o library.so\n"
           "tracecc " PROGRAMS "unnoticed.c $PWD/library.so -o unnoticed");
    json_t *functions = filtered("EXCLUDE dropped", "./unnoticed >out </dev/null");

    cr_assert_str_eq(run_ok("cat out"), "errno 33, 0 signals, child -1\n");
    cr_assert_eq(calls_of(functions, "main"), 1);
    cr_assert_eq(calls_of(functions, "dropped") + calls_like(functions, "+0x"), 0);
    cr_assert_eq(calls_of(filtered("EXCLUDE other", "./unnoticed </dev/null"), "dropped"), 1);
}

Test(filter, it_applies_under_valgrind_which_reports_on_the_program_alone)
{
    write_text("library.c", "void dropped(void) {}\n");
    run_ok("tracecc -shared -fPIC library.c -o library.so\n"
           "tracecc " PROGRAMS "unnoticed.c $PWD/library.so -o unnoticed");
    json_t *functions = filtered("EXCLUDE dropped", "valgrind ./unnoticed >out 2>log </dev/null");

    cr_assert_str_eq(run_ok("cat out"), "errno 33, 0 signals, child -1\n");
    cr_assert_str_eq(run_ok("grep -o 'ERROR SUMMARY: [0-9]*' log"), "ERROR SUMMARY: 0\n");
    cr_assert_eq(calls_of(functions, "main"), 1);
    cr_assert_eq(calls_of(functions, "dropped") + calls_like(functions, "+0x"), 0);
}

Test(filter, it_applies_to_constructors_that_run_before_the_recorders)
{
    write_text("early.c", "void dropped(void) {}\n"
                          "__attribute__((constructor)) void kept(void) { dropped(); }\n");
    run_ok("gcc -shared -fPIC -finstrument-functions early.c -o early.so\n"
           "gcc " PROGRAMS "project/{app,sum}.c -Wl,--no-as-needed $PWD/early.so -o app");
    json_t *functions = filtered("EXCLUDE dropped", "tracerun ./app");

    cr_assert_eq(calls_of(functions, "kept"), 1);
    cr_assert_eq(calls_of(functions, "dropped"), 0);
}

Test(filter, the_last_rule_that_matches_any_symbol_of_a_function_decides)
{
    run_ok("tracecxx -O1 -g " PROGRAMS "aliases.cc -o aliases");
    json_t *functions = filtered("EXCLUDE MANGLED _ZN4CellC1Ev _ZN4CellD2Ev", "./aliases");

    cr_assert_eq(calls_like(functions, "Cell"), 0);
    cr_assert_eq(calls_like(functions, "label"), 1);

    functions = filtered("EXCLUDE label force MANGLED _ZN4CellC2Ev _ZN4CellD1Ev "
                         "INCLUDE MANGLED _ZN4CellD2Ev",
                         "./aliases");
    cr_assert_eq(calls_of(functions, "Cell::Cell()") + calls_like(functions, "label"), 0);
    cr_assert_eq(calls_of(functions, "Cell::~Cell()"), 1);
    cr_assert_eq(calls_of(functions, "force_"), 1);
}

Test(filter, a_fortran_routine_matches_by_its_name_in_the_source_or_in_a_report)
{
    run_ok("tracefc " PROGRAMS "routines.f90 -o plain; tracefc -g " PROGRAMS
           "routines.f90 -o debug");
    const char *const cases[][2] = {{"EXCLUDE binvcrhs solver::step", "./plain"},
                                    {"EXCLUDE binvcrhs_ MANGLED __solver_MOD_step", "./plain"},
                                    {"EXCLUDE * INCLUDE kept", "./debug"}};

    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        json_t *functions = filtered(cases[i][0], cases[i][1]);

        cr_assert_eq(calls_like(functions, "binvcrhs") + calls_like(functions, "step"), 0);
        cr_assert_eq(calls_of(functions, "kept_"), 1);
    }
}

Test(filter, a_function_without_a_symbol_matches_by_its_address)
{
    run_ok("tracecc " PROGRAMS "project/{app,sum}.c -o app; strip app -o bare");
    const char *rule = run_ok("nm app | sed -En 's/^0*(.*) T main$/EXCLUDE bare+0x\\1/p'");
    json_t *functions = filtered(rule, "./bare");

    cr_assert_eq(calls_like(functions, "bare+0x"), 2);
}

Test(filter, a_pattern_that_no_process_matches_is_named_once)
{
    run_ok("tracecc " PROGRAMS "project/{app,sum}.c -o app; tracecc " PROGRAMS
           "phases.c -o phases");
    filtered("EXCLUDE sum_below mian phase?1 * INCLUDE MPI_Send",
             "tracerun sh -ec './app; ./phases; true'");
    const char *info = run_ok("tprof info result");

    cr_assert_eq(count_of(info, "matched nothing"), 1, "%s", info);
    assert_contains(info, "matched nothing in this run: mian MPI_Send\n");
    filtered("EXCLUDE sum_below", "./app");
    assert_lacks(run_ok("tprof info result"), "matched nothing");
}
