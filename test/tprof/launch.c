/* Tests tprof under a launcher that did not start it in every rank, and under its variables. */
#include "test/tprof/support.h"

static const char *const LAUNCHERS[] = {"mpirun.openmpi", "mpirun.mpich"};

#define RANK "${PMI_RANK:-$OMPI_COMM_WORLD_RANK}"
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

    write_text("rank.sh", "if [ " RANK " = 0 ]; then tprof -s r >$1.first; fi\n"
                          "if [ " RANK " = 2 ]; then exec tprof -s r 0 1 >$1.last; fi\n");
    run_ok("mpirun.openmpi -n 3 sh rank.sh a & mpirun.mpich -n 3 sh rank.sh b; wait $!");
    cr_assert_str_eq(run_ok("for f in a.last b.first b.last; do cmp a.first $f; done; cat a.first"),
                     alone);
}

Test(launch, variables_left_in_a_shell_change_nothing)
{
    static const char *const LEFT_OVER[] = {
        "PMI_SIZE=2 PMI_RANK=1", "PMI_SIZE=2 PMI_RANK=0",
        "PMI_SIZE=2 PMI_RANK=1 PMI_FD=0 MPI_LOCALNRANKS=1 MPI_LOCALRANKID=0",
        "OMPI_COMM_WORLD_SIZE=2 OMPI_COMM_WORLD_RANK=1",
        "SLURM_JOB_ID=9 SLURM_STEP_ID=0 SLURM_NTASKS=2 SLURM_PROCID=1 PMI_SIZE=2 PMI_RANK=1"};
    const char *alone = profile_alone();

    for (size_t i = 0; i < COUNT_OF(LEFT_OVER); i++) {
        cr_assert_str_eq(run_ok("%s " TPROF "-s r </dev/null", LEFT_OVER[i]), alone);
        assert_contains(
            run_expecting(1, "%s " TPROF "diff --fail-above 1 nope nada", LEFT_OVER[i]).err,
            "nope: No such file");
    }
}

Test(launch, a_script_in_every_rank_prints_once_and_all_get_the_status)
{
    const char *alone = profile_alone();

    write_text("rank.sh", TPROF "-s r\n" TPROF "-s r\n" TPROF "info nope\n"
                                "echo $? >status." RANK "\n");
    for (size_t i = 0; i < COUNT_OF(LAUNCHERS); i++) {
        struct outcome outcome =
            run_expecting(0, "rm -f status.*; %s -n 2 sh rank.sh", LAUNCHERS[i]);

        cr_assert_eq(count_of(outcome.out, alone), 2, "%s", outcome.out);
        cr_assert_eq(count_of(outcome.err, "nope: No such file"), 1, "%s", outcome.err);
        cr_assert_str_eq(run_ok("cat status.0 status.1"), "1\n1\n");
    }
}

Test(launch, two_hosts_print_once_and_one_of_them_goes_on_alone)
{
    const char *alone = profile_alone();

    cr_assert_str_eq(run_ok(TWO_HOSTS "tprof -s r"), alone);
    cr_assert_eq(count_of(run_ok(TWO_HOSTS "tprof info r"), "Recorded by"), 1);
    cr_assert_str_eq(run_ok(TWO_HOSTS "sh -c '[ $PMI_RANK = 0 ] || tprof -s r; true'"), alone);
    cr_assert_str_eq(run_ok(TWO_HOSTS "sh -c '[ $PMI_RANK = 0 ] || exec tprof -s r'"), alone);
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
