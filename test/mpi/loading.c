/* Tests that tprof picks the adapter for a program's MPI, and does no harm if it has none. */
#include "test/mpi/launch.h"

#include <stdlib.h>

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

Test(mpi_stub, an_unknown_mpi_gets_one_line)
{
    run_ok("cc -shared -fPIC -DLIBRARY " PROGRAMS "/unknown.c -o libothermpi.so && "
           "cc " PROGRAMS "/unknown.c -L. -lothermpi -Wl,-rpath,\"$PWD\" -o app");

    struct outcome traced = assert_same_run("./app", "tracerun -q -o result ./app");
    cr_assert_str_eq(traced.out, "rank 7 at 1.5\n");
    cr_assert_eq(count_of(traced.err, "\n"), 1, "%s", traced.err);
    assert_contains(traced.err, "libothermpi.so");
    assert_contains(traced.err, "--with-mpi");
    assert_valid("result");
    cr_assert_eq(calls_of(report("summary result"), "MPI_Init"), 0);
}

Test(mpi_stub, a_probe_finds_no_mpi)
{
    run_ok("cc " PROGRAMS "/probe.c -o app");

    struct outcome traced = assert_same_run("./app", "tracerun -q -o result ./app");
    cr_assert_str_eq(traced.out, "found 0, running 0\n");
    cr_assert_str_eq(traced.err, "");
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
