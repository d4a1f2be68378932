/* A library's time counts for the function by which the program entered it. */
#include "test/sites/sites.h"

#include <string.h>

/* The program gives each a quarter of its time, less what reading the clock and the stubs take. */
static void assert_entry_at(const json_t *hot, const char *function, const char *mark)
{
    const json_t *row = find_row(hot, "lines", "function", function);

    cr_assert_not_null(row, "%s has no line in %s", function, json_dumps(hot, 0));
    assert_contains(text_at(row, "file"), "numerics.c");
    assert_number(row, "line", marked_line("numerics.c", mark));
    cr_assert_gt(number_at(row, "share"), 0.12, "%s", json_dumps(row, 0));
}

static void assert_entries_are_named(const char *compiler)
{
    run_ok(
        "%s " FLAGS PROGRAMS "/numerics.c -o app -lfftw3 -lm; "
        "tracerun -q -c samples -o result ./app; otf2-print --silent -Werror result/samples.otf2",
        compiler);

    json_t *hot = report("hotspots result");

    assert_entry_at(hot, "fftw_execute", "TRANSFORMS");
    assert_entry_at(hot, "pow", "RAISES");
    assert_entry_at(hot, "memcpy", "COPIES");
    assert_entry_at(hot, "memset", "CLEARS");
    cr_assert_gt(number_at(find_row(hot, "functions", "name", "clear"), "total_s"),
                 0.12 * number_at(hot, "sampled_s"));
    assert_lacks(run_ok("tprof hotspots result"), "libfftw3.so.3+0x");
    assert_contains(run_ok("tprof hotspots --open-libraries --tree top-down result"),
                    "libfftw3.so.3+0x");
}

Test(entries, are_named_at_the_lines_of_the_program)
{
    assert_entries_are_named("gcc");
}

Test(entries, are_named_without_stubs)
{
    assert_entries_are_named("gcc -fno-plt");
}

Test(entries, are_named_in_a_program_at_a_fixed_address)
{
    assert_entries_are_named("clang -fno-pie -no-pie");
}
