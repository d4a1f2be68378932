/* Tests that tprof finds a program's MPI however it is loaded, and changes no answer to a look-up
 * of its functions. */
#include "common/base/alloc.h"
#include "test/mpi/launch.h"

#include <stdlib.h>
#include <string.h>

#define RING_OF_2 "0 1 100 400\n1 0 100 400\n"

TEST_BOTH(built_with_tracecc)
{
    run_ok("TPROF_CC=mpicc.%s tracecc -g " PROGRAMS "/ring.c -o app", mpi);
    run_ok("TPROF_DIR=result mpirun.%s -n 2 ./app", mpi);
    cr_assert_eq(assert_matched("result"), 200);

    /* Calls before MPI_Init and after MPI_Finalize belong to the rank that made them. */
    json_t *tree = report("tree --ranks 1 result");
    cr_assert_eq(calls_at(tree, ".application/main/before"), 1);
    cr_assert_eq(calls_at(tree, ".application/main/after"), 2);
    cr_assert_eq(calls_at(tree, ".application/main/MPI_Sendrecv_replace"), 100);
}

TEST_BOTH(behind_a_script)
{
    build_app(mpi, "ring");
    write_text("start", "#!/bin/sh\nset -e\nuname >/dev/null\n./app\nexit $?\n");
    run_ok("chmod +x start");
    cr_assert_str_eq(trace_app(mpi, 2, "./start"), "200\n");
    cr_assert_str_eq(matrix_of("result"), RING_OF_2);
    cr_assert_eq(length_at(report("mpi result"), "ranks"), 2);
}

Test(mpi_openmpi, loaded_late_by_python)
{
    cr_assert_str_eq(trace_app("openmpi", 2, "/usr/bin/python3 " PROGRAMS "/late.py"), "3\n");
    assert_matched("result");
    cr_assert_eq(number_at(rank_call(report("mpi result"), 0, "MPI_Ssend"), "bytes"), 1000);
}

Test(mpi_mpich, loaded_late_outside_the_global_scope)
{
    run_ok("mpicc.mpich -shared -fPIC " PROGRAMS "/ring.c -o ring.so");
    trace_app("mpich", 2,
              "/usr/bin/python3 -c 'import ctypes; ctypes.CDLL(\"./ring.so\").main(0, 0)'");
    cr_assert_str_eq(matrix_of("result"), RING_OF_2);
}

Test(mpi_openmpi, another_tool_keeps_its_place)
{
    run_ok("mpicc.openmpi -shared -fPIC " PROGRAMS "/tool.c -o libtool.so && "
           "mpicc.openmpi " PROGRAMS "/ring.c -L. -ltool -Wl,-rpath,\"$PWD\" -o app");
    assert_contains(trace_app("openmpi", 1, "./app"), "the tool saw 100 calls\n");
    cr_assert_str_eq(matrix_of("result"), "0 0 100 400\n");
}

static void assert_both_tools_work(const char *output)
{
    json_t *mpi_report = report("mpi result");

    cr_assert_eq(count_of(output, "the tool saw 101 calls\n"), 2, "%s", output);
    cr_assert_str_eq(matrix_of("result"), RING_OF_2);
    cr_assert_eq(number_at(rank_call(mpi_report, 1, "MPI_Init"), "calls"), 1);
    cr_assert_eq(number_at(rank_call(mpi_report, 1, "MPI_Sendrecv_replace"), "calls"), 100);
    assert_contains(text_at(find_row(mpi_report, "sites", "name", "MPI_Sendrecv_replace"), "file"),
                    "ring.c");
    run_ok("rm -r result");
}

#define NEXT_TOOL "-D_GNU_SOURCE " PROGRAMS "/next_tool.c"

TEST_BOTH(a_preloaded_tool_keeps_its_place)
{
    build_app(mpi, "ring");
    run_ok("mpicc.%s -shared -fPIC " NEXT_TOOL " -o tool.so", mpi);
    assert_both_tools_work(
        run_ok("mpirun.%s -n 2 env LD_PRELOAD=./tool.so tracerun -q -o result ./app", mpi));
    assert_both_tools_work(
        trace_app(mpi, 2, "sh -c 'LD_PRELOAD=$LD_PRELOAD:./tool.so exec ./app'"));
}

TEST_BOTH(a_tool_with_both_names_keeps_its_place)
{
    run_ok("mpicc.%s -shared -fPIC -DBOTH_NAMES " NEXT_TOOL " -o tool.so", mpi);
    run_ok("mpicc.%s -g " PROGRAMS "/ring.c ./tool.so -o app", mpi);
    assert_both_tools_work(trace_app(mpi, 2, "./app"));
    run_ok("mpicc.%s -g " PROGRAMS "/ring.c -DBOTH_NAMES " NEXT_TOOL " -o app", mpi);
    assert_both_tools_work(trace_app(mpi, 2, "./app"));
}

Test(mpi_stub, an_unknown_mpi_gets_one_line)
{
    run_ok("cc -shared -fPIC -Wl,--hash-style=sysv -DLIBRARY " PROGRAMS "/unknown.c "
           "-o libothermpi.so && "
           "cc " PROGRAMS "/unknown.c -L. -lothermpi -Wl,-rpath,\"$PWD\" -o app");

    struct outcome traced = assert_same_run("./app", "tracerun -q -o result ./app");
    cr_assert_str_eq(traced.out, "rank 7 at 1.5\n");
    cr_assert_eq(count_of(traced.err, "\n"), 1, "%s", traced.err);
    assert_contains(traced.err, "libothermpi.so");
    assert_contains(traced.err, "--with-mpi");
    assert_valid("result");
    cr_assert_eq(calls_of(report("summary result"), "MPI_Init"), 0);
    assert_contains(run_ok("tprof mpi result"), "because tprof has no working adapter");
}

#define FINDS_NOTHING "MPI_Init 0 0\nMPI_Bcast_c 0 0\nPMPI_Bcast_c 0 0\nmpi_comm_get_attr_ 0 0\n"
#define FINDS_MPI_3 "MPI_Init 1 1\nMPI_Bcast_c 0 0\nPMPI_Bcast_c 0 0\nmpi_comm_get_attr_ 0 0\n"
#define FINDS_MPI_4 "MPI_Init 1 1\nMPI_Bcast_c 1 1\nPMPI_Bcast_c 1 1\nmpi_comm_get_attr_ 0 0\n"
/* Nothing but weak references would keep the library out of the link. */
#define PROBE "-D_GNU_SOURCE -Wl,--no-as-needed " PROGRAMS "/probe.c"

static const char *functions_of(const char *mpi)
{
    return strcmp(mpi, "openmpi") == 0 ? FINDS_MPI_3 : FINDS_MPI_4;
}

static void assert_probe_was_recorded(void)
{
    cr_assert_str_eq(run_ok("tprof mpi --format csv --table functions result | tail -n +2 | "
                            "cut -d, -f1,2 | LC_ALL=C sort | xargs"),
                     "MPI_Finalize,1 MPI_Finalized,1 MPI_Init,1 MPI_Initialized,1\n");
    run_ok("rm -r result");
}

Test(mpi_stub, a_probe_finds_no_mpi)
{
    run_ok("cc " PROBE " -o app; TPROF_CC=cc tracecc " PROBE " -o linked");
    cr_assert_str_eq(run_ok("./app"), FINDS_NOTHING);
    cr_assert_str_empty(assert_same_run("./app", "tracerun -q -o result ./app").err);
    assert_same_run("./app", "TPROF_DIR=linked_result ./linked");
}

TEST_BOTH(a_probe_finds_the_functions_of_its_library)
{
    static const char *const flags[] = {"-Wl,-z,lazy,-z,noseparate-code", "-fno-plt -Wl,-z,now",
                                        "-fPIC -no-pie -Wl,-z,norelro,--hash-style=sysv"};

    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        run_ok("mpicc.%s %s " PROBE " -o app", mpi, flags[i]);
        cr_assert_str_eq(trace_app(mpi, 1, "./app"), functions_of(mpi));
        assert_probe_was_recorded();
    }

    const char *plain = run_ok("mpirun.%s -n 1 ./app where", mpi);

    assert_contains(plain, functions_of(mpi));
    assert_contains(plain, "/libmpi");
    cr_assert_str_eq(trace_app(mpi, 1, "-c -mpi ./app where"), plain);
    run_ok("rm -r result; TPROF_CC=mpicc.%s tracecc " PROBE " -o app", mpi);
    cr_assert_str_eq(run_ok("TPROF_DIR=result LD_BIND_NOW=1 mpirun.%s -n 1 ./app", mpi),
                     functions_of(mpi));
    assert_probe_was_recorded();
}

/* MPI is loaded three times: by a plugin that is closed again, by one that needs a function which
 * it lacks, and by one that uses it. */
Test(mpi_openmpi, plugins_find_what_they_find_untraced)
{
    run_ok("cc -D_GNU_SOURCE " PROGRAMS "/plugins.c -o app\n"
           "mpicc.openmpi -shared -Wl,--no-as-needed -x c /dev/null -o empty.so\n"
           "mpicc.openmpi -shared -fPIC " PROBE " -o with.so\n"
           "mpicc.openmpi -shared -fPIC -DNEEDS_ALL " PROBE " -o needy.so\n"
           "cc -shared -fPIC " PROBE " -o without.so");
    for (const char **mode = (const char *[]){"lazy", "now", "deep", NULL}; *mode != NULL; mode++) {
        char *command = xasprintf("./app %s ./empty.so ./needy.so ./without.so ./with.so", *mode);
        const char *plain = run_ok("mpirun.openmpi -n 1 %s", command);

        cr_assert_str_eq(plain, "cannot load ./needy.so\n" FINDS_NOTHING FINDS_MPI_3);
        cr_assert_str_eq(trace_app("openmpi", 1, command), plain);
        assert_probe_was_recorded();
        free(command);
    }
}

/* MPICH, unlike Open MPI, never moves itself into the global scope. With -pg the program has a
 * __gmon_start__ of its own, which is the name by which the stub learns of a new library. */
Test(mpi_mpich, a_local_mpi_stays_hidden_from_other_plugins)
{
    run_ok("cc -D_GNU_SOURCE -pg " PROGRAMS "/plugins.c -Wl,--export-dynamic -o app\n"
           "mpicc.mpich -shared -fPIC " PROBE " -o with.so\n"
           "cc -shared -fPIC " PROBE " -o without.so");
    cr_assert_str_eq(trace_app("mpich", 1, "./app now ./with.so ./without.so"),
                     FINDS_MPI_4 FINDS_NOTHING);
    assert_probe_was_recorded();
    run_ok("test -s *gmon.*");
}

TEST_BOTH(a_constructor_may_start_mpi)
{
    run_ok("mpicc.%s -shared -fPIC -Wl,-z,now " PROGRAMS "/early.c -o early.so", mpi);
    run_ok("cc ./early.so -o app; cc -D_GNU_SOURCE " PROGRAMS "/plugins.c -o host");
    trace_app(mpi, 1, "./app");
    cr_assert_str_eq(matrix_of("result"), "0 0 1 4\n");
    run_ok("rm -r result");
    trace_app(mpi, 1, "./host now ./early.so");
    cr_assert_str_eq(matrix_of("result"), "0 0 1 4\n");
}

TEST_BOTH(a_first_call_keeps_the_message_of_dlerror)
{
    write_text("app.c", "#include <dlfcn.h>\n"
                        "#include <mpi.h>\n"
                        "#include <stdio.h>\n"
                        "int main(void) {\n"
                        "  int rank;\n"
                        "  MPI_Init(0, 0);\n"
                        "  dlopen(\"./missing.so\", RTLD_NOW);\n"
                        "  MPI_Comm_rank(MPI_COMM_WORLD, &rank);\n"
                        "  puts(dlerror() ?: \"no message\");\n"
                        "  return MPI_Finalize();\n"
                        "}\n");
    run_ok("mpicc.%s app.c -o app", mpi);
    assert_contains(trace_app(mpi, 1, "./app"), "missing.so");
}

Test(mpi_openmpi, calls_through_addresses_from_dlsym)
{
    cr_assert_str_eq(trace_app("openmpi", 1, "/usr/bin/python3 " PROGRAMS "/by_address.py"),
                     "False\n");
    cr_assert_eq(number_at(rank_call(report("mpi result"), 0, "MPI_Barrier"), "calls"), 1);
}

/* Without start-up code, a library does not announce itself. */
Test(mpi_stub, a_missed_library_is_reported)
{
    run_ok("cc -shared -fPIC -nostartfiles -DLIBRARY " PROGRAMS "/unknown.c "
           "-Wl,-soname,libmpi.so.40 -o silent.so");

    struct outcome traced = run_expecting(
        0,
        "tracerun -q -o result /usr/bin/python3 -c 'import ctypes; ctypes.CDLL(\"./silent.so\")'");

    assert_contains(traced.err, "MPI calls were not recorded");
    assert_contains(run_ok("tprof info result"), "silent.so");
}

Test(mpi_stub, a_forked_child_does_not_wait_for_the_loader)
{
    run_ok("cc -D_GNU_SOURCE -pthread " PROGRAMS "/locked_fork.c -o app; ./app");
    run_ok("tracerun -q -o result ./app");
    run_ok("tracerun -q -c gpu -o with_gpu ./app");
    run_ok("cc -D_GNU_SOURCE -fopenmp " PROGRAMS "/locked_fork.c -o swapped");
    run_ok("tracerun -q -o with_swap ./swapped");
}

Test(mpi_openmpi, spawning_does_no_harm)
{
    build_app("openmpi", "spawn");
    /* Two jobs share no memory, so they talk over the loopback interface. */
    setenv("OMPI_MCA_btl", "self,tcp", 1);
    setenv("OMPI_MCA_btl_tcp_if_include", "lo", 1);
    cr_assert_str_eq(trace_app("openmpi", 2, "./app tracerun -q -o result ./app"), "42\n");
    cr_assert_eq(assert_matched("result"), 1);
    cr_assert_eq(number_at(rank_call(report("mpi result"), 0, "MPI_Comm_spawn"), "calls"), 1);
    assert_contains(run_ok("tprof info result"), "beyond MPI_COMM_WORLD");
}
