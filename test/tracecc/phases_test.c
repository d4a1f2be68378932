/* Tests what phases cost, and those that do not begin or end as they should. */
#include "test/tracecc/traced.h"

#define NO_MATCH "matched no phase"

/* Returns the instructions that the program's phases take. */
static double instructions(int count, const char *way)
{
    return instructions_in("run_phases", "./many %d %s", count, way);
}

Test(phases, the_cost_of_one_does_not_grow_with_their_number)
{
    run_ok("tracecc --tprof-functions=none " PROGRAMS "many_phases.c -o many");
    /* Both runs fill buffers, which are then summed. */
    cr_assert_lt(instructions(128000, "names"), 8 * instructions(32000, "names"));
    cr_assert_lt(instructions(20000, "typo"), 15 * instructions(2000, "typo"));
}

Test(phases, each_of_many_names_has_its_row)
{
    run_ok("tracecc " PROGRAMS "many_phases.c -o many");
    trace("./many 3000 names");
    json_t *calls = tree();

    cr_assert_eq(calls_like(summary(), "step "), 3000);
    cr_assert_eq(calls_at(calls, ".application/main/run_phases/step 0"), 1);
    cr_assert_eq(calls_at(calls, ".application/main/run_phases/step 2999"), 1);
    assert_lacks(run_ok("tprof info result"), NO_MATCH);
}

/* The program does nothing else, and the same events under one name cost next to nothing. */
Test(phases, setting_up_names_counts_as_the_tracers_cost)
{
    run_ok("tracecc " PROGRAMS "many_phases.c -o many");
    /* Not validated: the time that otf2-print takes grows with the square of the names. */
    record("./many 100000 names");
    json_t *info = report("info result");

    /* Unlike the elapsed time, the processor time does not grow when the run is held up. */
    cr_assert_gt(number_at(info, "overhead") * number_at(info, "elapsed_s"),
                 0.15 * number_at(info, "ranks.0.cpu_s"));
}

Test(phases, an_end_that_matches_no_phase_is_named)
{
    run_ok("tracecc " PROGRAMS "many_phases.c -o many");
    trace("./many 5 typo");
    assert_contains(run_ok("tprof info result"), "tprof_end(\"Step\") " NO_MATCH);

    write_text("typo.f90", "use tprof\ncharacter(20) :: name = 'Solve'\n"
                           "call tprof_begin('solve')\ncall tprof_end(name)\nend\n");
    trace("tracefc typo.f90 -o typo; ./typo");
    assert_contains(run_ok("tprof info result"), "tprof_end(\"Solve\") " NO_MATCH);
}

Test(phases, one_that_begins_in_a_pause_is_recorded_from_its_end)
{
    write_text("late.c", "#include <tprof.h>\n"
                         "static void work(void) {}\n"
                         "int main(void) { tprof_begin(\"all\"); tprof_pause();\n"
                         "  tprof_begin(\"all\"); tprof_end(\"all\"); tprof_begin(\"late\");\n"
                         "  tprof_resume(); work(); tprof_end(\"late\"); tprof_end(\"all\"); }\n");
    trace("tracecc late.c -o late; ./late");
    cr_assert_eq(calls_at(tree(), ".application/main/all/late/work"), 1);
    assert_lacks(run_ok("tprof info result"), NO_MATCH);
}
