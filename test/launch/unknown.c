/* A launcher that tprof does not know: --run-key, and joining its results with `tprof finish`. */
#include "test/launch/ring.h"

/* `unknown RANKS OPTIONS [GATE]` is such a launcher. OPTIONS, for tracerun, may use $rank. */
#define UNKNOWN                                                                                    \
    RING_TOOLS "unknown() { mpiexec.hydra -n $1 sh -c 'rank=$PMI_RANK; unset PMI_RANK\n"           \
               "  HIDDEN_PMI_RANK=$rank exec tracerun -q '\"$2 ./ring ${3:-}\"; }\n"

/* Hydra ends the other rank. */
static void kill_a_launch(const char *options)
{
    run_ok(UNKNOWN "{ unknown 2 '%s' never || touch failed; } >out 2>&1 & await never.0 never.1\n"
                   "kill -KILL $(cat never.0); wait $!; test -e failed",
           options);
}

static void assert_refused(const char *results, const char *why)
{
    const char *listing = "find . -path '*/traces.spool/processes/*' -o -name traces.otf2 | sort";
    const char *before = run_ok("%s", listing);

    assert_contains(run_expecting(1, "tprof finish %s", results).err, why);
    cr_assert_str_eq(run_ok("%s", listing), before);
}

Test(unknown, finish_joins_the_results_of_one_launch)
{
    build_ring("mpich");

    struct outcome outcome = run_expecting(0, UNKNOWN "unknown 3 ''; results");

    cr_assert_str_eq(outcome.out, "3\n3\n");
    cr_assert_eq(count_of(outcome.err, "--run-key"), 1, "%s", outcome.err);
    /* Joining a result again changes nothing. */
    run_ok("set -- tprof-*; mv $1 all; tprof finish all $2; tprof finish all $2 $3");
    cr_assert(flag_at(assert_ring("all", 3, NULL, NULL), "complete"));
    assert_valid("all");
}

Test(unknown, finish_joins_the_results_of_a_killed_launch)
{
    build_ring("mpich");
    kill_a_launch("-o r$rank");
    run_ok("tprof finish r0 r1");
    cr_assert_str_eq(text_at(assert_ring("r0", 2, NULL, NULL), "state"), "died");
}

Test(unknown, finish_refuses_launches_that_followed_each_other)
{
    build_ring("mpich");
    run_ok(UNKNOWN "unknown 2 '-o a$rank'; unknown 2 '-o b$rank'; unknown 3 '-o c$rank'");
    assert_refused("a0 a1 b0 b1", "a rank would be there twice");
    assert_refused("a0 b1", "did not run at the same time");
    assert_refused("a0 c1", "the number of ranks differs");
}

Test(unknown, finish_refuses_launches_that_ran_at_once)
{
    build_ring("mpich");
    run_ok(UNKNOWN "unknown 2 '-o a$rank' gate & await gate.0 gate.1; unknown 2 '-o b$rank'\n"
                   "mpiexec.hydra -n 2 sh -c 'exec tracerun -o known$PMI_RANK ./ring'\n"
                   "touch gate; wait $!");
    assert_refused("a0 b1", "different processes started the ranks of one host");
    assert_refused("a0 known1", "known1 is from another run than the others: its launcher");
}

Test(unknown, finish_refuses_two_launches_with_one_key)
{
    build_ring("mpich");
    run_ok(UNKNOWN "export TPROF_RUN_KEY=k; unknown 2 '-o a$rank'; unknown 2 '-o b$rank'\n"
                   "PBS_JOBID=1 unknown 2 '-o c$rank' gate & await gate.0 gate.1\n"
                   "PBS_JOBID=2 unknown 2 '-o d$rank'; touch gate; wait $!");
    assert_refused("a0 b0", "a rank would be there twice");
    assert_refused("a0 b1", "did not run at the same time");
    assert_refused("c0 d1", "the job's id differs");
    run_ok("tprof finish a0 a1");
    assert_ring("a0", 2, NULL, NULL);
}

Test(unknown, finish_refuses_programs_without_mpi)
{
    run_ok("export SLURM_JOB_ID=7 SLURM_NTASKS=2\n"
           "SLURM_STEP_ID=0 SLURM_PROCID=0 tracerun -o a /bin/true\n"
           "SLURM_STEP_ID=1 SLURM_PROCID=1 tracerun -o b /bin/true");
    assert_refused("a b", "no rank of an MPI job");
}

Test(unknown, a_run_key_that_is_used_again_gives_a_new_result)
{
    build_ring("mpich");
    kill_a_launch("--run-key k -o r");
    run_ok(UNKNOWN "unknown 3 '--run-key k -o r'; mv r-* larger\n"
                   "unknown 2 '--run-key k -o r'; tprof finish r");
    cr_assert(flag_at(assert_ring("larger", 3, NULL, NULL), "complete"));
    cr_assert(flag_at(assert_ring("r-*", 2, NULL, NULL), "complete"));
    cr_assert_str_eq(text_at(assert_ring("r", 2, NULL, NULL), "state"), "died");
}

Test(unknown, a_run_key_with_some_ranks_only)
{
    build_ring("mpich");
    run_ok(UNKNOWN "unknown 3 '--run-key k --ranks 0,2 -o r'");
    cr_assert_str_eq(run_ok("find . -name 'r-*' -o -name traces.spool -o -name r"), "./r\n");

    json_t *info = report("info r");

    cr_assert_eq(length_at(info, "missing_ranks"), 1);
    assert_number(info, "missing_ranks.0", 1);
}
