/* What a run ran on, in tprof info and tprof diff. */
#include "common/settings/settings.h"
#include "test/support/result.h"
#include "test/tprof/builder.h"

#define PROGRAMS "\"$SRC\"/test/setup/programs/"
#define MAKE_LIBRARY "echo 'int f(void) { return 1; }' | gcc -shared -fPIC -x c - -o "

static const char *dump(const json_t *json, const char *path)
{
    return json_dumps(value_at(json, path), JSON_ENCODE_ANY);
}

static void assert_setup_of_mpi(const char *mpi, const char *launcher, const char *version)
{
    run_ok("mpicc.%s -O2 -g " PROGRAMS "exchange.c -o app\n"
           "OMP_NUM_THREADS=3 mpirun.%s -n 2 tracerun -o r ./app 1",
           mpi, mpi);

    json_t *info = report("info r");

    assert_valid("r");
    assert_contains(text_at(info, "setup.mpi"), run_ok("%s | tr -d '\\n'", version));
    cr_assert_str_eq(text_at(info, "setup.launcher"), launcher);
    cr_assert_str_eq(dump(info, "setup.variables"), "{\"OMP_NUM_THREADS\": \"3\"}");
    assert_contains(dump(info, "setup.libraries"),
                    run_ok("realpath \"$(ldd app | awk '/libmpi/ { print $3 }')\" | tr -d '\\n'"));
    assert_lacks(dump(info, "setup.libraries"), "libtrace");
    assert_contains(text_at(info, "setup.compiler"), run_ok("gcc -dumpfullversion | tr -d '\\n'"));
    assert_contains(dump(info, "setup.compiler_flags"), "\"-O2\"");
#ifdef __x86_64__
    cr_assert_str_eq(
        text_at(info, "setup.cpu"),
        run_ok("sed -n '/^model name/ { s/[^:]*: //p; q }' /proc/cpuinfo | tr -d '\\n'"));
#else
    cr_assert_str_not_empty(text_at(info, "setup.cpu"));
#endif
    /* The ranks share the archive's strings. */
    cr_assert_eq(
        number_in(run_ok("otf2-print -G r/traces.otf2 | grep -c '^STRING.*/libc[.-].* // '")), 1);
}

Test(setup, of_open_mpi)
{
    assert_setup_of_mpi("openmpi", "openmpi", "ompi_info --version | sed -n 1p");
}

Test(setup, of_mpich)
{
    assert_setup_of_mpi("mpich", "hydra", "mpichversion | awk '/Version/ { print $3 }'");
}

Test(setup, no_secret_is_in_a_result_or_its_spool)
{
    run_ok("TPROF_CC=clang tracecc -g -O1 -grecord-command-line -DKEY=hunter2 -D'A=b -fhunter2' "
           "-I/hunter2 -fdebug-prefix-map=hunter2=. " PROGRAMS "loader.c -o app\n"
           "export TOKEN=hunter2 OMP_TOKEN=hunter2 OMP_NUM_THREADS_=hunter2 OMP_PLACES=cores\n"
           "TPROF_DIR=ended ./app\n"
           "TPROF_DIR=live ./app wait & until [ -e ready ]; do sleep 0.01; done\n"
           /* The copies of binaries, which come after a second, hold what the compiler put in. */
           "grep -rl --exclude-dir=modules OMP_PLACES=cores live ended >found\n"
           "grep -rl --exclude-dir=modules hunter2 live ended >leaks || true\n"
           "kill $!; expect_status 143 wait $!; grep -q hunter2 app");
    assert_contains(run_ok("cat found"), "live/");
    assert_contains(run_ok("cat found"), "ended/");
    cr_assert_str_empty(run_ok("cat leaks"));

    json_t *info = report("info ended");

    assert_contains(text_at(info, "setup.compiler"), "clang version");
    cr_assert_str_eq(dump(info, "setup.compiler_flags"), "[\"-g\", \"-O1\"]");
}

Test(setup, live_and_killed_runs_have_the_libraries_that_they_opened)
{
    run_ok("mkdir real; " MAKE_LIBRARY "real/libclosed.so; " MAKE_LIBRARY "'real/lib a:b.so'\n"
           "ln -s 'real/lib a:b.so' liblink.so\n"
           "TPROF_CC=gcc tracecc -g -O3 " PROGRAMS "loader.c -o app\n"
           "TPROF_DIR=r ./app real/libclosed.so close ./liblink.so wait &\n"
           "until [ -e ready ]; do sleep 0.01; done\n"
           "tprof info --format json r >live.json; kill -9 $!; wait $! || true\n"
           "ln -sf real/libclosed.so liblink.so");

    json_t *states[] = {json_load_file("live.json", 0, NULL), report("info r")};

    for (int i = 0; i < 2; i++) {
        cr_assert_str_eq(text_at(states[i], "state"), i == 0 ? "running" : "died");
        assert_contains(dump(states[i], "setup.libraries"), "/real/libclosed.so\"");
        assert_contains(dump(states[i], "setup.libraries"), "/real/lib a:b.so\"");
        assert_contains(dump(states[i], "setup.compiler_flags"), "\"-O3\"");
        assert_lacks(dump(states[i], "setup.compiler_flags"), "instrument");
        assert_lacks(dump(states[i], "setup.compiler_flags"), "plugin");
        cr_assert_str_not_empty(text_at(states[i], "setup.cpu"));
        cr_assert(json_is_null(value_at(states[i], "setup.mpi")));
    }
}

Test(setup, the_compiler_is_known_without_debug_information_and_the_flags_only_with_it)
{
    run_ok("gcc -O2 " PROGRAMS "loader.c -o plain; tracerun -o a ./plain\n"
           "gcc -Os -g -gsplit-dwarf " PROGRAMS "loader.c -o split; tracerun -o b ./split\n"
           "objcopy -R .comment plain bare; tracerun -o c ./bare");
    assert_contains(text_at(report("info a"), "setup.compiler"), "GCC");
    cr_assert(json_is_null(value_at(report("info a"), "setup.compiler_flags")));
    assert_contains(dump(report("info b"), "setup.compiler_flags"), "\"-Os\"");
    cr_assert(json_is_null(value_at(report("info c"), "setup.compiler")));
}

/* To run it on libomp, tprof sets several of the variables itself. */
Test(setup, an_openmp_program_has_only_the_users_variables)
{
    write_text("team.c", "int main(void) {\n#pragma omp parallel\n__asm__(\"\");\n}\n");
    run_ok("gcc -fopenmp team.c -o team; OMP_NUM_THREADS=2 tracerun -o r ./team");
    cr_assert_str_eq(dump(report("info r"), "setup.variables"), "{\"OMP_NUM_THREADS\": \"2\"}");
}

Test(setup, the_manual_names_each_variable)
{
    for (const char *const *name = tuning_variables; *name != NULL; name++)
        run_ok("grep -qF '`%s`' \"$SRC\"/doc/reports.md", *name);
}

Test(setup, diff_names_what_differs_and_nothing_else)
{
    run_ok("mkdir old new; " MAKE_LIBRARY "old/libm2.so.1; cp old/libm2.so.1 new/libm2-2.0.so\n"
           "for level in 1 2; do gcc -g -O$level " PROGRAMS "loader.c -o app$level; done\n"
           "OMP_DYNAMIC=false OMP_NUM_THREADS=1 tracerun -o a ./app1 old/libm2.so.1\n"
           "OMP_DYNAMIC=false OMP_PLACES=cores tracerun -o b ./app2 new/libm2-2.0.so");

    json_t *diff = report("diff a b");

    cr_assert_eq(length_at(diff, "setup"), 4, "%s", dump(diff, "setup"));
    cr_assert_str_eq(dump(diff, "setup.0"),
                     "{\"what\": \"Compiler flags\", \"before\": \"-O1\", \"after\": \"-O2\"}");
    cr_assert_str_eq(text_at(find_row(diff, "setup", "what", "OMP_NUM_THREADS"), "after"),
                     "(not set)");
    cr_assert_str_eq(text_at(find_row(diff, "setup", "what", "OMP_PLACES"), "after"), "cores");
    assert_contains(text_at(find_row(diff, "setup", "what", "libm2"), "before"), "/old/");
    assert_contains(text_at(find_row(diff, "setup", "what", "libm2"), "after"), "/new/");
    cr_assert_eq(length_at(report("diff a a"), "setup"), 0);
}

static void write_run(const char *name, bool has_setup)
{
    struct builder *trace = build_open(name, 3, (struct build_options){.foreign = !has_setup});

    for (uint32_t rank = 0; rank < 3; rank++) {
        build_thread(trace, rank, 0);
        build_call(trace, 0, 10, "main");
        if (!has_setup)
            continue;
        build_rank_property(trace, "TPROF::PROCESSOR", rank == 1 ? "Slow" : "Fast");
        build_rank_property(trace, "TPROF::LIBRARIES", "/a.so // /b.so");
        if (rank == 2)
            build_rank_property(trace, "TPROF::LIBRARIES", "/c.so");
    }
    build_close(trace);
}

Test(setup, ranks_that_differ_are_named)
{
    enter_test_folder();
    write_run("r", true);

    json_t *info = report("info r");

    cr_assert_str_eq(text_at(info, "setup.cpu"), "Fast; Slow");
    cr_assert_str_eq(dump(info, "setup.libraries"), "[\"/a.so\", \"/b.so\", \"/c.so\"]");
    cr_assert_eq(length_at(info, "unshared_setup"), 3);
    cr_assert_str_eq(text_at(find_row(info, "unshared_setup", "value", "Fast"), "ranks"),
                     "ranks 0,2");
    cr_assert_str_eq(text_at(find_row(info, "unshared_setup", "value", "/c.so"), "ranks"),
                     "rank 2");
    cr_assert_str_eq(text_at(report("info --ranks 1 r"), "setup.cpu"), "Slow");
}

Test(setup, of_another_tools_trace_is_unknown_and_differs_from_nothing)
{
    enter_test_folder();
    write_run("ours", true);
    write_run("theirs", false);
    cr_assert_str_eq(dump(report("info theirs"), "setup"),
                     "{\"cpu\": null, \"mpi\": null, \"launcher\": null, \"compiler\": null, "
                     "\"compiler_flags\": null, \"variables\": null, \"libraries\": null}");
    cr_assert_eq(length_at(report("diff ours theirs"), "setup"), 0);
}

Test(setup, a_helper_with_an_empty_environment_neither_hangs_nor_is_warned_of)
{
    run_ok("gcc -D_GNU_SOURCE -pthread \"$SRC/test/setup/programs/raw_children.c\" -o children");
    cr_assert_str_empty(run_expecting(0, "mpirun -n 1 tracerun -q -o result ./children").err);
}
