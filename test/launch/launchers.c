/* One launch gives one result, and two give two. Launchers that Debian lacks are played by Hydra,
 * whose rank is hidden and which sets their variables as their manuals or sources have them. */
#include "test/launch/ring.h"

#define IN_SLURM_STEP                                                                              \
    "SLURM_JOB_ID=9 SLURM_STEP_ID=0 SLURM_PROCID=0 SLURM_NTASKS=1 SLURM_STEP_NUM_TASKS=1"

/* `variables` may use $rank and the launch's number, $launch. Both launches are alive at once, and
 * each is the first to start one of its two ranks, so a shared key would mix them. */
static void assert_played(const char *launcher, const char *job, const char *variables)
{
    build_ring("mpich");
    run_ok("cat >rank.sh <<'END'\n" RING_TOOLS "rank=$PMI_RANK launch=$1\n"
           "export HIDDEN_PMI_RANK=$rank; unset PMI_RANK; export %s\n"
           "((rank == launch)) || await started.0 started.1\n"
           "exec tracerun -q bash -c 'touch started.$0; exec ./ring gate$0' $launch\n"
           "END\n"
           "touch gate0 gate1\n"
           "mpiexec.hydra -n 2 bash rank.sh 0 & mpiexec.hydra -n 2 bash rank.sh 1; wait $!\n"
           "set -- tprof-*; (($# == 2)); mv $1 first; mv $2 second",
           variables);
    for (int i = 0; i < 2; i++) {
        json_t *info = assert_ring(i == 0 ? "first" : "second", 2, launcher, job);

        cr_assert(flag_at(info, "complete"));
        cr_assert_str_eq(text_at(info, "ranks.0.command"), text_at(info, "ranks.1.command"));
    }
}

Test(launchers, intel_in_a_slurm_step)
{
    assert_played("intel", "9",
                  IN_SLURM_STEP " PMI_RANK=$rank I_MPI_HYDRA_UUID=077e0000-5944-d954-$launch");
}

/* Two batch jobs have an instance of Flux each, in which a job may get the same id. */
Test(launchers, flux)
{
    assert_played("flux", "fD2e73NP",
                  "FLUX_TASK_RANK=$rank FLUX_JOB_SIZE=2 FLUX_JOB_ID=fD2e73NP "
                  "FLUX_JOB_ID_PATH=/f$launch/fD2e73NP PMIX_RANK=$rank PMIX_NAMESPACE=same");
}

Test(launchers, pals_in_a_pbs_job)
{
    assert_played("pals", "41.server",
                  "PBS_JOBID=41.server PALS_RANKID=$rank PALS_APID=6f2c4e0a-77d1-4b0e-$launch");
}

Test(launchers, jsrun)
{
    assert_played("jsrun", "88",
                  "LSB_JOBID=88 JSM_NAMESPACE_RANK=$rank JSM_NAMESPACE_SIZE=2 PMIX_RANK=$rank "
                  "PMIX_NAMESPACE=$launch");
}

Test(launchers, run_key)
{
    assert_played(NULL, NULL, "TPROF_RUN_KEY=$launch");
}

/* Slurm has started the daemon of a launcher that tprof does not know. */
Test(launchers, run_key_in_a_slurm_step)
{
    assert_played(NULL, "9", IN_SLURM_STEP " TPROF_RUN_KEY=$launch");
}

Test(launchers, hydra_with_a_port)
{
    build_ring("mpich");
    run_ok("mpiexec.hydra -pmi-port -n 3 tracerun ./ring");
    assert_ring("tprof-*", 3, "hydra", NULL);
}

Test(launchers, hydra_with_a_port_in_a_slurm_step_selects_its_own_rank)
{
    build_ring("mpich");
    run_ok("mpiexec.hydra -pmi-port -n 2 env " IN_SLURM_STEP " tracerun --ranks 1 ./ring");

    json_t *info = report("info tprof-*");

    cr_assert_eq(length_at(info, "missing_ranks"), 1);
    assert_number(info, "missing_ranks.0", 0);
    assert_number(report("mpi tprof-*"), "matrix.0.messages", 10);
}

/* The ranks have the variables of both, and Open MPI's are usually those of the inner one. */
Test(launchers, hydra_under_open_mpi)
{
    build_ring("mpich");
    run_ok("mpirun.openmpi -n 1 mpiexec.hydra -n 2 sh -c 'tracerun ./ring; true'");
    assert_ring("tprof-*", 2, "hydra", NULL);
}

/* Each job of jsrun numbers its namespaces from 1. */
Test(launchers, two_jobs_of_jsrun_do_not_share_a_result)
{
    cr_assert_str_eq(run_ok(RING_TOOLS "export PMIX_NAMESPACE=1 JSM_NAMESPACE_SIZE=2\n"
                                       "LSB_JOBID=1 JSM_NAMESPACE_RANK=0 tracerun -q /bin/true\n"
                                       "LSB_JOBID=2 JSM_NAMESPACE_RANK=1 tracerun -q /bin/true\n"
                                       "results\n"
                                       "LSB_JOBID=2 JSM_NAMESPACE_RANK=0 tracerun -q /bin/true\n"
                                       "results"),
                     "2\n2\n");
}

Test(launchers, a_known_launcher_keeps_launches_with_one_run_key_apart)
{
    build_ring("mpich");
    run_ok(RING_TOOLS "mpiexec.hydra -n 2 tracerun --run-key k --ranks 0 ./ring a & await a.0\n"
                      "mpiexec.hydra -n 2 tracerun --run-key k --ranks 1 ./ring\n"
                      "touch a; wait $!; (($(results) == 2))");
}
