/* Tests that a message without a record never shifts the pairing of later ones. */
#include "test/mpi/launch.h"

#include <stdlib.h>

/* Checks every arrow against expected.0, and returns their sizes, which are also in `arrows`. */
static const char *true_arrows(void)
{
    return run_ok(
        "tprof export --to perfetto -o timeline.json result; "
        "awk -f \"$SRC/test/mpi/arrows.awk\" expected.0 timeline.json | sort | tee arrows");
}

TEST_BOTH(random_gaps_leave_true_pairs)
{
    build_app(mpi, "lossy");
    for (int seed = 1; seed <= 2; seed++) {
        run_ok("rm -rf result");

        double unmatched = number_in(trace_app(mpi, 2, seed == 1 ? "./app 1" : "./app 2"));

        assert_valid_partial("result");
        cr_assert_gt(count_of(true_arrows(), "\n"), 100);
        cr_assert_str_eq(run_ok("sort expected.1 | comm -23 - arrows"), "");
        cr_assert_gt(unmatched, 20);
        assert_number(report("waits result"), "unmatched", unmatched);
    }
}

Test(mpi_openmpi, an_open_receive_spoils_only_its_channel)
{
    build_app("openmpi", "stuck_receive");
    run_expecting(3, "mpirun.openmpi -n 2 tracerun -q -o result ./app");
    cr_assert_str_eq(true_arrows(), "6\n");
    cr_assert_geq(number_at(report("waits result"), "unmatched"), 1);
}

/* Only the last message has a receive whose turn is known. */
Test(mpi_mpich, an_exchange_with_a_wildcard_is_not_guessed)
{
    build_app("mpich", "wild_exchange");
    trace_app("mpich", 2, "./app");
    cr_assert_str_eq(true_arrows(), "7\n");
    assert_number(report("waits result"), "unmatched", 1);
    assert_contains(run_ok("tprof info result"), "MPI_Isendrecv with a wildcard");
}

Test(mpi_openmpi, another_thread_may_use_a_pause)
{
    build_app("openmpi", "paused_thread");
    trace_app("openmpi", 2, "./app");
    assert_valid_partial("result");
    cr_assert_str_eq(true_arrows(), "5\n7\n");
    assert_number(report("waits result"), "unmatched", 0);
}

Test(mpi_openmpi, each_spawned_job_has_its_own_messages)
{
    build_app("openmpi", "spawn_merge");
    /* Two jobs share no memory, so they talk over the loopback interface. */
    setenv("OMPI_MCA_btl", "self,tcp", 1);
    setenv("OMPI_MCA_btl_tcp_if_include", "lo", 1);
    trace_app("openmpi", 2, "./app tracerun -q -o children ./app");
    cr_assert_eq(assert_matched("result"), 1);
    cr_assert_str_eq(matrix_of("result"), "0 1 1 4\n");
    cr_assert_eq(assert_matched("children"), 1);
    cr_assert_str_eq(matrix_of("children"), "0 1 1 12\n");
    assert_contains(run_ok("tprof info children"), "beyond MPI_COMM_WORLD");
}
