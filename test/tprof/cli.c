/* Tests how tprof finds its result, reports errors, gives help and prints hostile names. */
#include "test/tprof/support.h"

#include <string.h>

static void assert_refused(const char *arguments, int status, const char *part)
{
    struct outcome outcome = run_expecting(status, TPROF "%s", arguments);

    cr_assert_str_empty(outcome.out);
    cr_assert_eq(count_of(outcome.err, "\n"), 1, "%s", outcome.err);
    assert_contains(outcome.err, "tprof: ");
    assert_contains(outcome.err, part);
}

Test(cli, a_bad_result_or_call_gets_one_line)
{
    assert_refused("summary", 1, "no result in this folder");
    write_two_ranks("r", (struct build_options){0});
    run_ok("mkdir empty && echo text >notes.txt && echo text >fake.otf2 && mkfifo pipe.otf2");
    assert_refused("-s missing/run", 1, "missing/run: No such file or directory; name a result");
    assert_refused("sumary", 1, "no command");
    assert_refused("info empty", 1, "holds no traces.otf2");
    assert_refused("info notes.txt", 1, "is no result");
    assert_refused("info fake.otf2", 1, "not OTF2");
    assert_refused("info pipe.otf2", 1, "anchor file is empty");
    assert_refused("finish empty", 1, "holds no traces.otf2");
    assert_refused("summary r r", 2, "reads one result");
    assert_refused("summary --colour r", 2, "--colour is not an option");
    assert_refused("-sZ r", 2, "-Z is not an option");
    assert_refused("summary r --ranks", 2, "--ranks needs a value");
    assert_refused("summary --format xml r", 2, "text|json|csv");
    assert_refused("summary --ranks 3-1 r", 2, "lower rank to the higher");
    assert_refused("summary --ranks 7 r", 2, "not recorded");
    assert_refused("summary --from 1,5 r", 2, "a time such as 1.5");
    assert_refused("summary --from 9 r", 2, "past the end");
    assert_refused("summary --from 2ms --to 1ms r", 2, "later than");
    assert_refused("summary --phase nowhere r", 2, "no phase or function named 'nowhere'");
    assert_refused("waits --table none r", 2, "only waits, kinds");
    assert_refused("-n x r", 2, "whole number");
    assert_refused("-s summary", 2, "the command comes first");
    assert_refused("diff r", 2, "two results");
    assert_refused("export -o x r", 2, "--to");
    assert_refused("export --to folded -o missing/x r", 1, "cannot write missing/x");
    assert_refused("export --to perfetto -o /dev/full r", 1, "No space left");
    assert_refused("summary r >/dev/full", 1, "No space left");
}

Test(cli, reads_the_named_or_the_newest_result_and_says_which)
{
    write_recursion("z old");
    write_two_ranks("new", (struct build_options){0});
    run_ok("touch -d yesterday 'z old' && mkdir later");
    cr_assert_str_eq(run_expecting(0, TPROF "-s").err, "tprof: reading new\n");
    assert_contains(run_ok("TPROF_DIR='z old' " TPROF "-l"), "main");
    assert_contains(run_ok("cd 'z old' && " TPROF "-l"), "main");
    cr_assert_str_empty(run_expecting(0, TPROF "-s new").err);
}

Test(cli, every_command_has_help_a_man_page_and_completion)
{
    const char *complete =
        ". \"$(dirname \"$(command -v tprof)\")/../share/bash-completion/completions/tprof\"; "
        "try() { COMP_WORDS=(tprof \"$@\") COMP_CWORD=$#; "
        "_tprof tprof \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\"; echo \"${COMPREPLY[*]}\"; }";

    assert_contains(
        run_ok("pages=$(dirname \"$(command -v tprof)\")/../share/man/man1\n"
               "test -s \"$pages/tprof.1\"\n"
               "names=$(tprof --help | sed -n '/^Commands/,/^$/s/^  \\([a-z]\\+\\) .*/\\1/p')\n"
               "for name in $names; do\n"
               "  tprof $name --help | grep \"^Usage: tprof $name \"; tprof $name --version\n"
               "  grep -F 'print this help' \"$pages/tprof-$name.1\"\n"
               "done"),
        "Usage: tprof waits [OPTIONS] [RESULT]\ntprof 0.");
    cr_assert_str_eq(run_ok("%s; try sn; try tree --bo; try export --to p", complete),
                     "snapshot\n--bottom-up\nperfetto pprof\n");
}

Test(cli, names_stay_text)
{
    static const char FORMULA[] = "=cmd|' /C calc'!A0", CONTROL[] = "evil\033[2J\n\xc2\x9b",
                      LATIN[] = "caf\xe9";
    static const char *const COMMANDS[] = {"-s", "summary", "tree", "info", "waits", "snapshot"};
    struct builder *trace = start_trace("r", 1, (struct build_options){0});
    char *padded = xasprintf("f<\"a,b\", %020000d>(int)", 0);
    const char *const names[] = {FORMULA, CONTROL, LATIN, padded, "f(int)", "f(double)", "a;b"};

    build_thread(trace, 0, 0);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        build_call(trace, i, i + 1, names[i]);
    build_close(trace);

    const json_t *summary = ask("summary r");

    cr_assert_eq(length_at(summary, "functions"), COUNT_OF(names));
    cr_assert_eq(calls_of(summary, padded), 1);
    cr_assert_eq(calls_of(summary, "evil\\x1b[2J\\x0a\\xc2\\x9b"), 1);
    cr_assert_eq(calls_of(summary, "caf\\xe9"), 1);
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        assert_lacks(run_ok("tprof %s r", COMMANDS[i]), "\033");
    cr_assert_str_eq(
        run_ok(TPROF
               "summary r --format csv | python3 -c 'import csv, sys\n"
               "rows = list(csv.reader(sys.stdin))\n"
               "print(len({len(r) for r in rows}), rows[1][0], max(len(r[0]) for r in rows))'"),
        "1 '=cmd|' /C calc'!A0 20015\n");
    assert_contains(run_ok(TPROF "export --to folded -o - r"), "\na:b 1000\n");
    run_ok(TPROF "export --to perfetto -o - r | python3 -m json.tool >/dev/null");
    assert_contains(run_ok(TPROF "export --to tau -o tau r && cat tau/*"), "\n\"f<'a,b', 000");
    free(padded);
}

Test(cli, a_terminal_sees_progress)
{
    enter_test_folder();
    run_ok("\"$BUILD/bench/reading/generate\" r 2 400000");
    /* The reader rests once events have come, so tprof is sure to take long enough over them. */
    const char *slow = "tprof export --to perfetto -o - r | "
                       "{ head -c 100000 >/dev/null; sleep 0.4; wc -l; }";

    assert_contains(run_ok("script -qec 'bash -eo pipefail -c \"%s\"' /dev/null", slow),
                    "\rtprof: reading [");
    cr_assert_str_empty(run_expecting(0, "%s", slow).err);
}

Test(cli, a_phase_may_be_named_as_a_report_prints_it)
{
    static const struct {
        const char *name, *given;
    } NAMES[] = {{"CG(int)", "CG"},
                 {"CG2(int)", "'CG2(int)'"},
                 {"Grid::relax(double) const", "Grid::relax"},
                 {"Grid::smooth(CG) const", "smooth"},
                 {"void sort<int>(std::vector<int>&)", "'void sort<...>(std::vector<...>&)'"},
                 {"void scan<int>(int)", "scan"},
                 {"tab\there", "'tab\\x09here'"},
                 {"caf\xe9", "$'caf\\xe9'"},
                 {"=a;\"b\"", "\"'=a:'b'\""},
                 {"tiny", "'tiny [throttled]'"},
                 {"f(int)", "'f(int)'"},
                 {"f(double)", "'f(double)'"},
                 {"g(int)", "'g(int)'"},
                 {"g", "g"}};
    struct builder *trace = start_trace("r", 1, (struct build_options){0});

    build_thread(trace, 0, 0);
    build_rank_property(trace, "TPROF::THROTTLED", "@tiny");
    for (uint64_t i = 0; i < COUNT_OF(NAMES); i++)
        build_call(trace, 100 * i, 101 * i + 1, NAMES[i].name);
    build_close(trace);
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        const json_t *summary = ask("summary r --phase %s", NAMES[i].given);

        cr_assert_eq(length_at(summary, "functions"), 1);
        assert_figure(summary, "functions.0.exclusive_s", (double)(i + 1) / 1000);
    }
    assert_refused("summary --phase f r", 2, "give one of them in full: 'f(int)', 'f(double)'");
    assert_refused("summary --phase C r", 2, "no phase or function named 'C'");
}

Test(cli, the_summarys_text_shortens_only_the_long_name_of_a_construct)
{
#define SOLVE                                                                                      \
    "void solve<std::map<long, double, std::less<long> > >(std::map<long, double, "                \
    "std::less<long> >&)"
    struct builder *trace = start_trace("r", 1, (struct build_options){0});

    build_thread(trace, 0, 0);
    build_call(trace, 0, 1, SOLVE);
    build_call(trace, 1, 2, "!$omp critical " SOLVE);
    build_close(trace);

    const char *text = run_ok(TPROF "summary r");

    assert_contains(text, "  " SOLVE "\n");
    assert_contains(text, "!$omp critical void solve<...>(std::map<...>&)\n");
    row_named(ask("summary r"), "functions", "!$omp critical " SOLVE);
}
