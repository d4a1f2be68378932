/* Tests runs with only some ranks recorded, with many ranks, and on several hosts. */
#include "test/mpi/launch.h"

#include <stdio.h>

#define HOST "bash " PROGRAMS "/host.sh"

static void assert_recorded(const char *ranks)
{
    run_ok("test -f result/traces.otf2");
    assert_valid_partial("result");
    cr_assert_str_eq(
        run_ok("tprof mpi --format csv --table ranks result | tail -n +2 | cut -d, -f1 | xargs"),
        ranks);
}

Test(mpi_openmpi, listed_ranks_only)
{
    build_app("openmpi", "ring");
    cr_assert_str_eq(trace_app("openmpi", 5, "--ranks 1,3-4 ./app"), "500\n");
    assert_recorded("1 3 4\n");
    cr_assert_str_eq(matrix_of("result"), "1 2 100 400\n3 4 100 400\n4 0 100 400\n");
    assert_contains(run_ok("tprof info result"), "0,2");
}

TEST_BOTH(one_program_of_two)
{
    build_app(mpi, "ring");
    cr_assert_str_eq(run_ok("mpirun.%s -n 1 ./app : -n 1 tracerun -o result ./app", mpi), "200\n");
    assert_recorded("1\n");
    cr_assert_str_eq(matrix_of("result"), "1 0 100 400\n");
}

static void assert_aligned(const char *result, int ranks, int hosts)
{
    cr_assert_eq(assert_matched(result), 100L * ranks);
    cr_assert_eq(count_of(run_ok("otf2-print -G %s/traces.otf2", result), "Class: \"node\""),
                 hosts);
    assert_contains(run_ok("otf2-print -A %s/traces.otf2 | tr -s ' \\n' ' '", result),
                    "TPROF::CLOCK_VIOLATIONS Property value 0 ");
    for (int rank = 0; rank < ranks; rank++) {
        json_t *row = json_array_get(json_object_get(report("info %s", result), "ranks"), rank);
        char host[16];

        snprintf(host, sizeof host, "node%d", rank);
        cr_assert_str_eq(text_at(row, "host"), host);
    }
}

/* I/O is left out, since some builds of MPI read files before faketime has started. */
Test(mpi_openmpi, hosts_with_wrong_clocks)
{
    build_app("openmpi", "ring");
    run_ok("mpirun.openmpi -n 1 " HOST " node0 0 +0 tracerun -c -io -o result ./app : "
           "-n 1 " HOST " node1 5000 '+5 x1.1' tracerun -c -io -o result ./app : "
           "-n 1 " HOST " node2 70 '-100 x0.95' tracerun -c -io -o result ./app");
    assert_aligned("result", 3, 3);
}

Test(mpi_openmpi, hosts_without_a_shared_disk)
{
    build_app("openmpi", "ring");
    run_ok("mpirun.openmpi -n 1 " HOST " node0 0 +0 tracerun -c -io -o disk0 ./app : "
           "-n 1 " HOST " node1 900 -3 tracerun -c -io -o disk1 ./app");
    assert_valid_partial("disk1");
    run_ok("tprof finish disk0 disk1");
    assert_aligned("disk0", 2, 2);
}

/* The launcher's own variables are hidden from tracerun, which sees only those of srun. */
Test(mpi_mpich, under_slurm)
{
    build_app("mpich", "ring");
    write_text("srun-task", "export SLURM_JOB_ID=77 SLURM_STEP_ID=$1 SLURM_PROCID=$PMI_RANK "
                            "SLURM_NTASKS=2 SLURM_STEP_NUM_TASKS=2\n"
                            "exec env -u PMI_RANK tracerun ./app \"$PMI_RANK\"\n");
    run_ok("mpirun.mpich -n 2 sh -eu srun-task 0 && mpirun.mpich -n 2 sh -eu srun-task 1");
    cr_assert_str_eq(run_ok("ls -d tprof-* | wc -l"), "2\n");
    run_ok("set -- tprof-*; mv \"$1\" first; mv \"$2\" second");
    cr_assert_eq(assert_matched("first"), 200);
    cr_assert_eq(assert_matched("second"), 200);
}

Test(mpi_openmpi, sixty_four_ranks)
{
    build_app("openmpi", "ring");
    cr_assert_str_eq(trace_app("openmpi", 64, "./app"), "6400\n");
    cr_assert_eq(assert_matched("result"), 6400);
    assert_contains(run_ok("tprof mpi result"), "each stands for 2 ranks");
}
