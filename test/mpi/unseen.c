/* Communication that was not recorded is n/a, with its reason, and never zero. */
#include "test/mpi/launch.h"

static void assert_unseen(const char *reason)
{
    static const char *const keys[] = {"mpi_time_s", "mpi_imbalance_s", "efficiency.parallel",
                                       "efficiency.load_balance", "time_split.mpi_s"};
    json_t *snapshot = report("snapshot result");

    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        cr_assert(json_is_null(value_at(snapshot, keys[i])), "%s has a value", keys[i]);
    cr_assert_not(json_is_true(value_at(snapshot, "healthy")));
    cr_assert(json_is_null(value_at(report("course result"), "slices.0.mpi_s")));
    assert_contains(json_dumps(value_at(report("mpi result"), "notes"), 0), reason);
    assert_lacks(run_ok("tprof waits result"), "No rank was seen to wait");
}

Test(mpi_unseen, without_its_collector)
{
    build_app("openmpi", "barrier");
    trace_app("openmpi", 2, "-c -mpi ./app");
    assert_unseen("on ranks 0-1, because --collect -mpi");
}

Test(mpi_unseen, in_a_run_that_is_never_resumed)
{
    build_app("mpich", "barrier");
    trace_app("mpich", 2, "--paused ./app");
    assert_unseen("paused all the time");
}

Test(mpi_unseen, behind_a_script_that_sets_the_preload)
{
    static const char *const starts[] = {"sh -c 'LD_PRELOAD=libm.so.6 ./app; true'",
                                         "env LD_PRELOAD=libm.so.6 ./app"};

    build_app("mpich", "barrier");
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++) {
        assert_contains(
            run_ok("rm -rf result; mpirun.mpich -n 2 tracerun -o result %s 2>&1", starts[i]),
            "without tprof's LD_PRELOAD");
        assert_unseen("could not follow");
    }
}

Test(mpi_unseen, in_openshmem)
{
    run_ok("oshcc " PROGRAMS "/shmem.c -o app");
    cr_assert_str_eq(run_ok("oshrun --mca memory ^patcher -n 2 tracerun -q -o result ./app"),
                     "7\n");
    assert_unseen("OpenSHMEM");
    cr_assert(json_is_null(value_at(report("mpi result"), "functions.0.bytes")));
}

Test(mpi_unseen, is_not_said_of_a_program_without_mpi)
{
    run_ok("mpirun.mpich -n 2 tracerun -q -o launched true\n"
           "tracerun -q -o paused -c -mpi --paused true\n"
           "tracerun -q -o script env LD_PRELOAD=libm.so.6 true");
    assert_lacks(run_ok("tprof snapshot launched; tprof snapshot paused; tprof snapshot script"),
                 "Communication was not recorded");
}
