/* Tests the command tracerun: its arguments, its errors and the programs that it cannot trace. */
#include "common/base/alloc.h"
#include "common/settings/settings.h"
#include "test/record/toolchains.h"

Test(tracerun, it_passes_arguments_streams_and_status_through)
{
    struct outcome outcome =
        run_expecting(9, "echo in | tracerun -q -o result sh -ec 'cat; echo \"$1\" >&2; exit 9'"
                         " - '-q a b'");

    cr_assert_str_eq(outcome.out, "in\n");
    cr_assert_str_eq(outcome.err, "-q a b\n");
    run_ok("test -f result/traces.otf2");
    assert_contains(run_expecting(0, "tracerun -- true").err,
                    "tprof: the result is in tprof-true-");
}

Test(tracerun, it_records_hooks_that_were_compiled_by_hand)
{
    run_ok("gcc -O2 -finstrument-functions " PROGRAMS
           "/life.c && tracerun -o result a.out floods 4");
    cr_assert_eq(calls_of(report("summary result"), "a"), 4);
}

Test(tracerun, a_program_under_address_sanitizer_runs_as_ever)
{
    run_ok("gcc -fsanitize=address -finstrument-functions " PROGRAMS "/stack.c");
    assert_same_run("./a.out catches jump 3", "tracerun -o result ./a.out catches jump 3");
    cr_assert_eq(calls_of(report("summary result"), "third"), 3);
}

Test(tracerun, a_wrong_call_gets_one_line_and_runs_nothing)
{
    static const struct {
        const char *command, *cause;
        int status;
    } calls[] = {
        {"tracerun", "no program", 2},
        {"tracerun --frobnicate touch ran", "unknown option --frobnicate", 2},
        {"tracerun -o", "missing after -o", 2},
        {"tracerun -o '' touch ran", "empty", 2},
        {"tracerun --ranks 4-2 touch ran", "lower rank", 2},
        {"tracerun --max-size 1,5G touch ran", "1.5G", 2},
        {"tracerun -c sample touch ran", "no such collector", 2},
        {"TPROF_CLOCK=sundial tracerun touch ran", "TPROF_CLOCK", 2},
        {"tracerun --filter absent touch ran", "absent", 2},
        {"tracerun ./absent", "No such file", 127},
        {"tracerun /etc/passwd", "Permission denied", 126},
    };

    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        struct outcome outcome = run_expecting(calls[i].status, "%s", calls[i].command);

        cr_assert_eq(count_of(outcome.err, "\n"), 1, "%s", outcome.err);
        assert_contains(outcome.err, calls[i].cause);
    }
    cr_assert_str_eq(run_ok("ls -A"), "");
}

Test(tracerun, a_wrong_variable_does_not_stop_a_built_program)
{
    build(toolchains, "life");
    assert_contains(assert_same_run("plain/life floods 1",
                                    "TPROF_MAX_SIZE=lots TPROF_DIR=result ./life floods 1")
                        .err,
                    "TPROF_MAX_SIZE=lots is ignored");
    assert_valid("result");
}

Test(tracerun, a_static_program_runs_and_is_named)
{
    run_ok("gcc -static " PROGRAMS "/life.c -o static && gcc -static-pie " PROGRAMS
           "/life.c -o pie");
    assert_contains(assert_same_run("./static forks", "tracerun ./static forks").err,
                    "statically linked, so it runs untraced; link it without -static\n");
    cr_assert_eq(count_of(run_expecting(0, "tracerun pie forks").err, "statically linked"), 1);
    cr_assert_str_eq(run_ok("ls -A"), "pie\nstatic\n");
}

/* Only root can give a file to another user. For anyone else, the test uses the set-uid program
 * mount. */
Test(tracerun, a_set_uid_program_runs_and_is_named)
{
    struct outcome outcome = run_expecting(
        0, "cp /bin/true true; program=mount\n"
           "if chown 65534 true 2>/dev/null; then chmod u+s true; program=./true; fi\n"
           "tracerun $program --version");

    cr_assert_eq(count_of(outcome.err, "\n"), 1, "%s", outcome.err);
    assert_contains(outcome.err, "set-uid");
}

Test(tracerun, help_and_man_page_name_every_setting)
{
    const char *help = run_ok("tracerun --help");
    const char *manual = run_ok("man --nh --nj -l \"$BUILD\"/tools/tracerun/tracerun.1");

    cr_assert_not_null(setting_table->option);
    for (const struct setting *setting = setting_table; setting->option != NULL; setting++) {
        assert_contains(help, setting->option);
        assert_contains(help, setting->variable);
        assert_contains(manual, setting->variable);
    }
    assert_contains(run_ok("tracerun --version"), "tracerun (tprof) ");
}

Test(tracerun, an_installation_works_after_a_move_to_a_path_with_blanks)
{
    build(toolchains, "ranks");
    run_ok("cp -r \"$(dirname \"$(command -v tracerun)\")/..\" 'my tools' &&\n"
           "mpirun.openmpi -n 2 'my tools/bin/tracerun' -o result plain/ranks ends");
    cr_assert_eq(calls_of(report("summary result"), "MPI_Barrier"), 2);
}

Test(tracerun, the_example_gives_the_same_answer_traced_and_balanced)
{
    run_ok("mpicc.openmpi -O2 \"$SRC\"/examples/halo/halo.c -o plain -lm &&\n"
           "TPROF_CC=mpicc.openmpi tracecc -O2 \"$SRC\"/examples/halo/halo.c -o halo -lm");
    assert_same_run("mpirun.openmpi -n 2 ./plain --balanced 20", "mpirun.openmpi -n 3 ./halo 20");
    assert_valid("tprof-halo-*");

    const json_t *tree = report("tree");

    cr_assert_eq(calls_at(tree, ".application/main/solve/relax"), 60);
    cr_assert_eq(calls_at(tree, ".application/main/solve/exchange_halos/MPI_Isend"), 120);
    cr_assert_eq(calls_at(tree, ".application/main/solve/largest_change/MPI_Allreduce"), 6);
}
