/* Tests under a real Slurm, which with-slurm starts once for all of them. */
#include "test/launch/ring.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The GNU C library gives a constructor the arguments of main. */
__attribute__((constructor)) static void restart_beside_slurm(int argc, char **argv)
{
    if (getenv("TPROF_TEST_SLURM") != NULL)
        return;

    char **words = calloc((size_t)argc + 2, sizeof *words);

    words[0] = TEST_SOURCE_DIR "/test/launch/with-slurm";
    memcpy(words + 1, argv, (size_t)argc * sizeof *words);
    execv(words[0], words);
    perror(words[0]);
    exit(EXIT_FAILURE);
}

/* `submit OPTION...` starts job.sh and prints its id. `await_end ID` is quicker than
 * sbatch --wait. */
#define SLURM_TOOLS                                                                                \
    RING_TOOLS "submit() { sbatch --parsable -o job.out \"$@\" job.sh; }\n"                        \
               "await_end() { while [[ $(squeue -h -j $1) ]]; do sleep 0.1; done; }\n"

/* Runs the lines as a batch job of `tasks` tasks, and returns its id. */
static const char *run_job(int tasks, const char *lines)
{
    return run_ok(SLURM_TOOLS "cat >job.sh <<'END'\n#!/bin/bash -e\n%s\ntouch succeeded\nEND\n"
                              "id=$(submit -n %d); await_end $id; cat job.out >&2\n"
                              "test -e succeeded; printf %%s $id",
                  lines, tasks);
}

static void assert_srun(const char *mpi, const char *interface)
{
    build_ring(mpi);

    const char *id = run_ok("srun -n 3 --mpi=%s sh -c 'printf %%s $SLURM_JOB_ID >id; "
                            "exec tracerun ./ring' >out; cat id",
                            interface);

    cr_assert_str_eq(run_ok("cat out"), "3\n");
    cr_assert(flag_at(assert_ring("tprof-*", 3, "slurm", id), "complete"));
    assert_valid("tprof-*");
}

Test(slurm, open_mpi_with_pmix)
{
    assert_srun("openmpi", "pmix");
}

Test(slurm, mpich_with_pmi2)
{
    assert_srun("mpich", "pmi2");
}

/* That interface sets the variables of PALS too. */
Test(slurm, tasks_without_mpi_under_crays_interface)
{
    run_ok("srun -n 3 --mpi=cray_shasta tracerun -o result sleep 0");

    json_t *info = report("info result");

    cr_assert_str_eq(text_at(info, "setup.launcher"), "slurm");
    cr_assert_eq(length_at(info, "ranks"), 3);
}

/* The first two steps run at once, and all three ask for the same result. */
Test(slurm, each_step_of_a_job_has_its_result)
{
    build_ring("mpich");

    const char *id = run_job(
        4, RING_TOOLS "step() { srun -n 2 --exact --mpi=pmi2 tracerun -o r ./ring \"$@\"; }\n"
                      "step gate & await gate.0 gate.1; step; touch gate; wait $!\n"
                      "mv r-* second; step");

    assert_ring("r", 2, "slurm", id);
    assert_ring("second", 2, "slurm", id);
    assert_ring("r-*", 2, "slurm", id);
}

/* Hydra has srun start its proxy, so its ranks have the variables of a step with one task. */
Test(slurm, mpirun_in_a_job_and_in_a_step)
{
    build_ring("openmpi");
    run_ok("mv ring ring-openmpi");
    build_ring("mpich");

    const char *id = run_job(2, "mpirun.openmpi tracerun -o openmpi ./ring-openmpi\n"
                                "mpiexec.hydra -launcher slurm -n 2 tracerun -o hydra ./ring\n"
                                "srun -n 1 mpiexec.hydra -launcher fork -pmi-port -n 2 "
                                "tracerun -o port ./ring");

    assert_ring("openmpi", 2, "openmpi", id);
    assert_ring("hydra", 2, "hydra", id);
    assert_ring("port", 2, "hydra", id);
}

Test(slurm, a_cancelled_job_keeps_its_messages)
{
    build_ring("mpich");
    write_text("job.sh", "#!/bin/sh\nsrun --mpi=pmi2 tracerun -o result ./ring never\n");

    const char *id = run_ok(SLURM_TOOLS "id=$(submit -n 2); await never.0 never.1\n"
                                        "scancel $id; await_end $id; printf %%s $id");
    json_t *info = assert_ring("result", 2, "slurm", id);

    cr_assert_str_eq(text_at(info, "state"), "died");
    cr_assert_not(flag_at(info, "complete"));
    assert_valid_partial("result");
}

Test(slurm, srun_tprof_summary_prints_one_report)
{
    static const char *const INTERFACES[] = {"pmi2", "pmix", "none"};

    build_ring("mpich");
    run_ok("srun -n 3 --mpi=pmi2 tracerun -o result ./ring");

    const char *alone = run_ok("tprof summary result");

    assert_contains(alone, "MPI_Sendrecv_replace");
    for (size_t i = 0; i < sizeof INTERFACES / sizeof *INTERFACES; i++)
        cr_assert_str_eq(run_ok("srun -n 3 --mpi=%s tprof summary result", INTERFACES[i]), alone);
}
