/* A line's time is shown only beside the text that was compiled. */
#include "test/sites/sites.h"

#define SAMPLE "tracerun -q -c samples -o result "
/* File times may be coarse, so a change is dated an hour ahead. */
#define TOUCH "touch -d '1 hour' "

static void build(const char *compiler, const char *file)
{
    run_ok("cp " PROGRAMS "/%s .; %s " FLAGS "%s -o app", file, compiler, file);
}

/* The excerpt of `file` in the report, which must have sampled lines. */
static json_t *excerpt_of(const char *file, const char *options)
{
    json_t *sources = array_at(report("hotspots --source-top 5 %s result", options), "sources");
    json_t *source;
    size_t i;

    json_array_foreach (sources, i, source)
        if (count_of(text_at(source, "file"), file) > 0)
            return source;
    cr_assert_fail("%s has no excerpt", file);
    return NULL;
}

static json_t *hottest_line(const json_t *source)
{
    json_t *hottest = value_at(source, "lines.0"), *line;
    size_t i;

    json_array_foreach (array_at(source, "lines"), i, line)
        if (number_at(line, "self_s") > number_at(hottest, "self_s"))
            hottest = line;
    cr_assert_gt(number_at(hottest, "self_s"), 0);
    return hottest;
}

static void assert_shown(const char *file, const char *options)
{
    json_t *source = excerpt_of(file, options);

    cr_assert(json_is_string(value_at(hottest_line(source), "text")));
    assert_contains(json_dumps(source, 0), "HEAVY");
    cr_assert(json_is_null(value_at(source, "note")));
}

static void assert_withheld(const char *file, const char *reason)
{
    json_t *source = excerpt_of(file, "");
    const char *text = run_ok("tprof hotspots --source-top 5 result");

    cr_assert(json_is_null(value_at(hottest_line(source), "text")));
    assert_contains(text_at(source, "note"), reason);
    assert_contains(text, reason);
    assert_lacks(text, "HEAVY");
}

Test(sources, an_edit_after_the_run_hides_the_text_whatever_its_date)
{
    build("gcc", "lines.c");
    run_ok(SAMPLE "./app; mkdir old; cp lines.c old; sed -i '1i\\\\' lines.c; "
                  "touch -r app -d '-1 hour' lines.c");
    assert_withheld("lines.c", "has changed since the run");
    assert_shown("lines.c", "--source-dir old");
}

Test(sources, a_touch_or_other_line_ends_are_no_edit)
{
    build("gcc", "lines.c");
    run_ok(SAMPLE "./app; " TOUCH "lines.c");
    assert_shown("lines.c", "");
    run_ok("sed -i 's/$/\\r/; 1s/^/\\xef\\xbb\\xbf/' lines.c");
    assert_shown("lines.c", "");
}

static void assert_edit_before_run_is_found(const char *compiler, const char *file)
{
    build(compiler, file);
    run_ok(TOUCH "%s; " SAMPLE "./app", file);
    assert_shown(file, "");
    run_ok("sed -i 1p %s; " TOUCH "%s; rm -r result; " SAMPLE "./app", file, file);
    assert_withheld(file, "edited after the program was built");
}

Test(sources, an_edit_between_build_and_run_is_told_from_a_touch)
{
    assert_edit_before_run_is_found("gcc", "lines.c");
}

Test(sources, so_it_is_with_clang)
{
    assert_edit_before_run_is_found("clang", "lines.c");
}

Test(sources, so_it_is_in_fortran)
{
    assert_edit_before_run_is_found("gfortran", "lines.f90");
}

Test(sources, a_script_that_is_edited_while_it_runs_is_not_shown)
{
    write_text("app.py", "import os, sys, time\n"
                         "while time.process_time() < 0.3: pass  # HEAVY\n"
                         "os.system(sys.argv[1])\n");
    run_ok("touch -d '-1 hour' app.py; " SAMPLE "/usr/bin/python3 \"$PWD/app.py\" true");
    assert_shown("app.py", "");
    run_ok("rm -r result; " SAMPLE "/usr/bin/python3 \"$PWD/app.py\" 'sed -i 1p app.py'");
    assert_withheld("app.py", "built or started");
}
