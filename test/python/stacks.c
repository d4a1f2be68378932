/* Tests that sampled stacks have Python's functions and lines, in their places among C frames. */
#include "test/python/pythons.h"

/* Each part of parts.py computes for this long. */
#define PART_S 0.1
#define assert_part(seconds) assert_near(seconds, PART_S, PART_S / 2)

static double time_on_line(const json_t *hot, const char *file, double line)
{
    const json_t *row;
    double seconds = 0;
    size_t i;

    json_array_foreach (array_at(hot, "lines"), i, row)
        if (number_at(row, "line") == line && strcmp(basename(text_at(row, "file")), file) == 0)
            seconds += number_at(row, "self_s");
    return seconds;
}

/* Like time_at, but it passes over the frames of ctypes and libffi, which differ by version. */
static double time_between_languages(const json_t *tree, const char *path)
{
    const json_t *node, *name;
    double seconds = 0;
    size_t i, k;

    json_array_foreach (array_at(tree, "nodes"), i, node) {
        char joined[256] = "";
        bool is_own = false;

        json_array_foreach (array_at(node, "path"), k, name) {
            is_own = strstr("calls_c through_c called_back spin_in_c", json_string_value(name));
            if (is_own)
                snprintf(joined + strlen(joined), sizeof joined - strlen(joined), "/%s",
                         json_string_value(name));
        }
        if (is_own && strcmp(joined, path) == 0)
            seconds += number_at(node, "total_s");
    }
    return seconds;
}

static double calls_below_step(const json_t *tree, const char *call)
{
    json_t *path = json_pack("[ssss]", ".application", "<module>", "step", call);
    const json_t *node;
    double calls = 0;
    size_t i;

    json_array_foreach (array_at(tree, "merged"), i, node)
        if (json_equal(array_at(node, "path"), path))
            calls += number_at(node, "calls");
    json_decref(path);
    return calls;
}

/* A rank that yields while it waits may use too little of a busy processor to get a sample. */
Test(python_stacks, mpi4py_shows_the_slow_loop_and_the_calls_below_their_function)
{
    run_ok("OMPI_MCA_mpi_yield_when_idle=0 mpirun -n 2 " SAMPLED SYSTEM_PYTHON " " SCRIPTS
           "/sim.py");
    assert_samples_valid("result");

    json_t *hot = report("hotspots --tree top-down --top 0 result");
    json_t *busy = report("hotspots --ranks 1 result");
    double loop = of_function(hot, "slow_python_loop", "total_s");

    cr_assert_str_eq(text_at(busy, "functions.0.name"), "slow_python_loop");
    assert_number(value_at(busy, "lines.0"), "line", marked_line("sim.py", "hot"));
    assert_near(time_at(hot, "/<module>/step/slow_python_loop"), loop, loop / 20);
    cr_assert_gt(time_at(hot, "/<module>/step/MPI_Recv"), 0);
    cr_assert_gt(time_at(hot, "/<module>/step/dense_solve"), 0);
    assert_contains(run_ok("tprof hotspots --source slow_python_loop result"), "u[i] * u[i]");

    json_t *row = find_row(report("summary result"), "sampled", "name", "slow_python_loop");
    json_t *cause = find_row(report("waits result"), "causes", "function", "slow_python_loop");

    cr_assert_gt(number_at(row, "self_s"), loop / 4);
    assert_number(cause, "rank", 1);
    cr_assert_gt(number_at(cause, "time_s"), loop / 20);
    cr_assert_gt(calls_below_step(report("tree result"), "MPI_Recv"), 0);
}

static void check_parts(const char *python)
{
    run_ok(SAMPLED "%s " SCRIPTS "/parts.py", python);
    assert_samples_valid("result");

    json_t *hot = report("hotspots --tree top-down --top 0 result");
    bool is_qualified = find_row(hot, "functions", "name", "Solver.relax") != NULL;

    cr_assert_eq(is_qualified,
                 number_in(run_ok("%s -c 'import sys; print(sys.version_info[1])'", python)) >= 11);
    assert_part(time_at(hot, is_qualified ? "/<module>/main/Solver.__init__/Solver.relax/spin"
                                          : "/<module>/main/__init__/relax/spin"));
    assert_part(time_at(hot, "/<module>/main/outer_generator/inner_generator/spin"));
    assert_part(time_at(hot, "/<module>/main/outer_coroutine/inner_coroutine/spin"));
    assert_part(time_at(hot, "/<module>/main/größe/計算/𠀀/spin"));
    assert_part(time_at(hot, "/in_thread/spin"));
    assert_part(time_between_languages(hot, "/calls_c/through_c/called_back/spin"));
    assert_part(time_between_languages(hot, "/calls_c/through_c/spin_in_c"));
    assert_part(time_between_languages(hot, "/calls_c/through_c/called_back/through_c/spin_in_c"));
    assert_part(of_function(hot, "calls_bare_code", "total_s"));
    assert_part(of_function(hot, "at_the_bottom", "total_s"));
    assert_part(time_at(hot, "/[unknown callers]") -
                of_function(hot, "calls_bare_code", "total_s"));
    assert_part(time_on_line(hot, "parts.py", marked_line("parts.py", "light")));
    assert_near(time_on_line(hot, "parts.py", marked_line("parts.py", "heavy")), 3 * PART_S,
                PART_S);
    assert_number(function_row(hot, "two_lines"), "line", marked_line("parts.py", "first"));
}

Test(python_stacks, every_kind_of_function_has_its_place)
{
    run_ok("gcc " FLAGS " -shared -fPIC " SCRIPTS "/through.c -o libthrough.so; "
           "gcc -O2 -shared -fPIC -fno-asynchronous-unwind-tables " SCRIPTS "/through.c "
           "-o libbare.so");
    for_each_python(check_parts);
}

static void check_paths(const char *python)
{
    run_ok(SAMPLED "%s " SCRIPTS "/paths.py", python);

    json_t *hot = report("hotspots --top 0 result");

    cr_assert_str_eq(text_at(function_row(hot, "relative"), "file"),
                     run_ok("printf %%s \"$(pwd -P)/süß.py\""));
    cr_assert_str_eq(text_at(function_row(hot, "missing"), "file"), "elsewhere/gone.py");
    cr_assert_str_eq(text_at(function_row(hot, "subclassed"), "file"), "<subclass>");
    cr_assert_str_eq(text_at(function_row(hot, "odd_bytes"), "file"), "\\xff.py");
    assert_contains(run_ok("cd /; tprof hotspots --source relative \"$OLDPWD/result\""),
                    "def relative");
}

Test(python_stacks, a_file_is_named_so_that_its_source_is_found)
{
    write_text("süß.py", "def relative():\n    spin(0.05)\n");
    run_ok("touch -d yesterday süß.py");
    for_each_python(check_paths);
}

static void check_namesakes(const char *python)
{
    run_ok("PYTHONPATH=" SCRIPTS " " SAMPLED "%s -B start", python);

    json_t *hot = report("hotspots --top 0 result");

    assert_part(of_function(hot, "run (a/steps.py)", "total_s"));
    assert_near(of_function(hot, "run (b/steps.py)", "total_s"), 2 * PART_S, PART_S / 2);
    assert_part(of_function(hot, "main", "total_s"));
    assert_part(of_function(hot, "main (<frozen other>)", "total_s"));
}

Test(python_stacks, namesakes_stay_apart_but_a_library_s_renames_none)
{
    run_ok("mkdir a b");
    write_text("a/steps.py", "from spin import spin\ndef run():\n    spin(0.1)\n");
    write_text("b/steps.py", "from spin import spin\ndef run():\n    spin(0.2)\n");
    write_text("start", "import a.steps, b.steps, spin\n"
                        "exec(compile('def main(): spin.spin()', '<frozen other>', 'exec'))\n"
                        "main()\n"
                        "def main(): spin.spin()\n"
                        "main()\na.steps.run()\nb.steps.run()\n");
    for_each_python(check_namesakes);
}

static void check_embedded(const char *flags, int rounds)
{
    run_ok("rm -rf result; library=$(" SYSTEM_PYTHON " -c 'import sysconfig; "
           "print(sysconfig.get_config_var(\"INSTSONAME\"))'); "
           "gcc " FLAGS " " SCRIPTS "/embed.c -o embed %s; " SAMPLED "./embed $library %d",
           flags, rounds);
    assert_near(time_at(report("hotspots --tree top-down result"), "/<module>/embedded"),
                rounds * PART_S, rounds * PART_S / 3);
}

Test(python_stacks, an_embedded_interpreter_is_found)
{
    check_embedded("-DLINKED -fno-pie -no-pie -l:$library", 2);
}

Test(python_stacks, an_interpreter_is_found_each_time_that_it_is_loaded)
{
    check_embedded("-ldl", 2);
}

static void check_unknown(const char *python, const char *name)
{
    run_ok("rm -rf result; " SAMPLED "%s -c 'for i in range(3000000): pass'", python);

    json_t *hot = report("hotspots --top 0 result");

    cr_assert_gt(of_function(hot, "_PyEval_EvalFrameDefault", "total_s"), 0);
    cr_assert_null(find_row(hot, "functions", "name", "<module>"));
    assert_contains(run_ok("tprof info result"), name);
}

Test(python_stacks, an_unknown_version_gets_c_frames_and_a_note)
{
    run_ok(SYSTEM_PYTHON " " SCRIPTS "/renumber.py 99 python3.99");
    check_unknown("./python3.99", "an unknown build of Python 3.99");
    for (const char **python = pythons(false); *python != NULL; python++)
        check_unknown(*python, "in place of Python's");
}

Test(python_stacks, a_known_version_with_another_layout_is_not_trusted)
{
    run_ok(SYSTEM_PYTHON " " SCRIPTS "/renumber.py 9 python3.9");
    check_unknown("./python3.9", "an unknown build of Python 3.9");
}

Test(python_stacks, an_unknown_interpreter_that_runs_no_code_gets_no_note)
{
    run_ok(SYSTEM_PYTHON " " SCRIPTS "/renumber.py 99 libpython.so --library; "
                         "gcc " FLAGS " " SCRIPTS "/embed.c -o embed -ldl; " SAMPLED
                         "./embed ./libpython.so 0");
    cr_assert_gt(
        of_function(report("hotspots --top 0 --open-libraries result"), "Py_GetVersion", "total_s"),
        0);
    assert_lacks(run_ok("tprof info result"), "in place of Python's");
}
