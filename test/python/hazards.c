/* Tests samples that arrive while the interpreter makes and frees code, threads and processes. */
#include "test/python/pythons.h"

#define FAST SAMPLED "--sample-rate 20000 "

/* stress.py puts its function made_N on the lines N + 1 to N + 4 of the file <made_N>. */
static void check_stress(const char *python)
{
    const json_t *row;
    size_t i, made = 0;

    cr_assert_str_eq(
        run_ok(FAST "%s " SCRIPTS "/stress.py %s", python, getenv("PYTHON_STRESS_SECONDS") ?: "1"),
        "done\n");

    json_t *hot = report("hotspots --top 0 result");

    cr_assert_null(find_row(hot, "functions", "name", "[unknown Python function]"));
    json_array_foreach (array_at(hot, "functions"), i, row)
        if (strncmp(text_at(row, "name"), "made_", strlen("made_")) == 0) {
            double number = number_in(text_at(row, "name") + strlen("made_"));

            cr_assert_eq(number_in(text_at(row, "file") + strlen("<made_")), number);
            assert_number(row, "line", number + 1);
            made++;
        }
    cr_assert_gt(made, 20);
    made = 0;
    json_array_foreach (array_at(hot, "lines"), i, row)
        if (strncmp(text_at(row, "function"), "made_", strlen("made_")) == 0) {
            assert_near(number_at(row, "line") -
                            number_in(text_at(row, "function") + strlen("made_")),
                        2.5, 1.5);
            made++;
        }
    cr_assert_gt(made, 20);
}

Test(python_hazards, code_and_threads_come_and_go_under_a_high_rate)
{
    for_each_python(check_stress);
}

static void check_fork(const char *python)
{
    run_ok(SAMPLED "%s " SCRIPTS "/forks.py", python);

    json_t *hot = report("hotspots --tree top-down --top 0 result");

    assert_near(time_at(hot, "/<module>/in_parent/spin"), 0.1, 0.05);
    assert_near(time_at(hot, "/<module>/in_child/spin"), 0.1, 0.05);
}

Test(python_hazards, a_forked_child_names_its_functions_again)
{
    for_each_python(check_fork);
}

Test(python_hazards, endless_new_functions_share_a_row_and_leave_room_for_files)
{
    const json_t *row;
    size_t i, made = 0;

    run_ok(SAMPLED SYSTEM_PYTHON " " SCRIPTS "/endless.py");

    json_t *hot = report("hotspots --top 0 result");

    json_array_foreach (array_at(hot, "functions"), i, row)
        made += strncmp(text_at(row, "name"), "link_", strlen("link_")) == 0;
    assert_near((double)made, 2000, 100);
    cr_assert_gt(of_function(hot, "[other Python functions]", "total_s"), 0);
    assert_near(of_function(hot, "afterwards", "total_s"), 0.1, 0.05);
    assert_contains(run_ok("tprof info result"), "share the row [other Python functions]");
}
