/* Tests tprof under a launcher that did not start it in every rank, and under its variables. */
#include "test/tprof/support.h"

static const char *const LAUNCHERS[] = {"mpirun.openmpi", "mpirun.mpich"};

#define RANK "${PMI_RANK:-$OMPI_COMM_WORLD_RANK}"
/* Hydra dies of SIGPIPE if rank 0 ends before it has got the end of its input. */
#define AWAIT_INPUT "if [ " RANK " = 0 ]; then cat; fi\n"
/* To MPICH's launcher these are two hosts. */
#define TWO_HOSTS "mpiexec.hydra -launcher fork -hosts localhost,127.0.0.1 -n 2 "

static const char *profile_alone(void)
{
    write_two_ranks("r", (struct build_options){0});
    return run_ok("tprof -s r");
}

Test(launch, one_rank_alone_prints_the_profile)
{
    const char *alone = profile_alone();

    write_text("rank.sh",
               AWAIT_INPUT "if [ " RANK " = 0 ]; then tprof -s r >$1.first; fi\n"
                           "if [ " RANK " = 2 ]; then exec tprof -s r 0 1 >$1.last; fi\n");
    run_ok("mpirun.openmpi -n 3 sh rank.sh a & mpirun.mpich -n 3 sh rank.sh b; wait $!");
    cr_assert_str_eq(run_ok("for f in a.last b.first b.last; do cmp a.first $f; done; cat a.first"),
                     alone);
}

Test(launch, variables_left_in_a_shell_change_nothing)
{
    static const char *const LEFT_OVER[] = {
        "PMI_SIZE=2 PMI_RANK=1",
        "PMI_SIZE=2 PMI_RANK=0",
        "PMI_SIZE=2 PMI_RANK=1 PMI_FD=0 MPI_LOCALNRANKS=1 MPI_LOCALRANKID=0",
        "OMPI_COMM_WORLD_SIZE=2 OMPI_COMM_WORLD_RANK=1",
        "SLURM_JOB_ID=9 SLURM_STEP_ID=0 SLURM_NTASKS=2 SLURM_PROCID=1 PMI_SIZE=2 PMI_RANK=1",
        "SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=1 SLURM_LOCALID=0 SLURM_GTIDS=1"};
    const char *alone = profile_alone();

    for (size_t i = 0; i < COUNT_OF(LEFT_OVER); i++) {
        cr_assert_str_eq(run_ok("%s " TPROF "-s r </dev/null", LEFT_OVER[i]), alone);
        assert_contains(
            run_expecting(1, "%s " TPROF "diff --fail-above 1 nope nada", LEFT_OVER[i]).err,
            "nope: No such file");
    }
}

Test(launch, each_call_in_a_script_runs_at_once_and_by_itself)
{
    const char *alone = profile_alone();

    write_text("rank.sh",
               AWAIT_INPUT "strace -o calls." RANK " -e trace=socket tprof -s r >out." RANK
                           "\n" TPROF "info nope\n"
                           "echo $? >status." RANK "\n");
    for (size_t i = 0; i < COUNT_OF(LAUNCHERS); i++) {
        run_expecting(0, "rm -f status.* out.*; %s -n 2 sh rank.sh", LAUNCHERS[i]);
        cr_assert_str_eq(run_ok("cmp out.0 out.1; cat out.0"), alone);
        cr_assert_str_eq(run_ok("cat status.0 status.1"), "1\n1\n");
        assert_lacks(run_ok("cat calls.0 calls.1"), "socket");
    }
}

Test(launch, a_script_may_end_with_tprof_after_an_mpi_program)
{
    const char *alone = profile_alone();

    write_text("first.c", "#include <mpi.h>\n"
                          "int main(void) { MPI_Init(0, 0); return MPI_Finalize(); }\n");
    cr_assert_str_eq(run_ok("mpicc.mpich first.c -o first\n"
                            "mpirun.mpich -n 2 sh -c './first; exec tprof -s r'"),
                     alone);
}

/* A shell of that name stands in for Slurm's daemon, which starts the tasks of one host. */
static struct outcome run_tasks(int size, const char *tasks)
{
    write_text("host.sh", "local=0\n"
                          "for task in $(echo $SLURM_GTIDS | tr , ' '); do\n"
                          "  SLURM_PROCID=$task SLURM_LOCALID=$local " TPROF "-s r &\n"
                          "  local=$((local + 1))\n"
                          "done; wait\n");
    return run_expecting(0,
                         "cp /bin/sh slurmstepd\n"
                         "SLURM_STEP_NUM_TASKS=%d SLURM_GTIDS=%s ./slurmstepd host.sh",
                         size, tasks);
}

Test(launch, only_a_hosts_first_task_of_srun_prints)
{
    const char *alone = profile_alone();

    cr_assert_str_eq(run_tasks(3, "0,1,2").out, alone);
    cr_assert_str_eq(run_tasks(4, "0,2").out, alone);
    cr_assert_str_eq(run_tasks(4, "1,3").out, alone);
}

Test(launch, two_hosts_print_once_and_one_of_them_goes_on_alone)
{
    const char *alone = profile_alone();

    cr_assert_str_eq(run_ok(TWO_HOSTS "tprof -s r"), alone);
    cr_assert_eq(count_of(run_ok(TWO_HOSTS "tprof info r"), "Recorded by"), 1);
    /* Rank 0 reads its input for the same reason as in AWAIT_INPUT. */
    cr_assert_str_eq(run_ok(TWO_HOSTS "sh -c '[ $PMI_RANK = 0 ] && exec cat; tprof -s r; true'"),
                     alone);
    /* The filter outlives tprof, so it is there to be killed if Hydra sees a failure. */
    write_text("rank.sh", "[ $PMI_RANK = 0 ] && exec cat\n"
                          "exec tprof -s r > >(exec {PMI_FD}>&-; cat >out; sleep 0.2; cat out)\n");
    cr_assert_str_eq(run_ok(TWO_HOSTS "bash rank.sh"), alone);
}

Test(launch, a_host_with_another_command_runs_it_once)
{
    const char *alone = profile_alone();

    write_text("rank.sh", "[ $PMI_RANK -lt 2 ] && exec tprof -s r >out.$PMI_RANK\n"
                          "exec tprof info r >out.$PMI_RANK\n");
    run_ok("mpiexec.hydra -launcher fork -hosts localhost:2,127.0.0.1:2 -n 4 sh rank.sh");
    cr_assert_str_eq(run_ok("cat out.0 out.1"), alone);
    cr_assert_str_eq(run_ok("cat out.2 out.3"), run_ok("tprof info r"));
}

Test(launch, only_the_users_terminal_gets_escapes)
{
    write_two_ranks("r", (struct build_options){0});
    run_ok("export TERM=xterm NO_COLOR=\n"
           "mpirun.openmpi -n 3 tprof summary r >file; mpirun.openmpi -n 1 tprof mpi r >>file\n"
           "script -qec 'tprof summary r' /dev/null >terminal");
    assert_lacks(run_ok("cat file"), "\033");
    assert_contains(run_ok("cat terminal"), "\033[1m");
}
