/* Tests the advice on real runs that have one planted fault each. */
#include "test/tprof/support.h"

static const json_t *advice_for(const char *fault, int ranks)
{
    run_ok("TPROF_DIR=%s OMP_WAIT_POLICY=passive mpirun -n %d --bind-to none --mca "
           "mpi_yield_when_idle 1 ./faults %s",
           fault, ranks, fault);
    return array_at(report("snapshot %s", fault), "advice");
}

static void assert_first(const json_t *advice, const char *kind, const char *function,
                         const char *command)
{
    cr_assert_gt(json_array_size(advice), 0, "no advice on %s", kind);
    cr_assert_str_eq(text_at(advice, "0.kind"), kind, "%s", text_at(advice, "0.text"));
    assert_contains(text_at(advice, "0.text"), function);
    cr_assert_str_eq(text_at(advice, "0.command"), command);
}

Test(faults, each_is_the_first_advice_and_a_balanced_run_gets_none)
{
    run_ok("tracecc -O2 -g -fopenmp \"$SRC/test/tprof/programs/faults.c\" -o faults");
    assert_first(advice_for("late_sender", 2), "late_sender",
                 "rank 0 spends longer in late_sender > prepare_message", "tprof waits");
    assert_first(advice_for("uneven_ranks", 2), "load_imbalance",
                 "rank 1 spends longer in main > uneven_ranks", "tprof waits");
    assert_first(advice_for("uneven_loop", 2), "openmp_imbalance", "uneven_loop", "tprof omp");
    assert_first(advice_for("serial_section", 2), "serial", "serial_section > work", "tprof tree");
    assert_first(advice_for("tiny_writes", 2), "tiny_writes",
                 "tiny_writes > write (faults.c:", "tprof io");
    assert_first(advice_for("tiny_messages", 1), "tiny_messages",
                 "tiny_messages > MPI_Sendrecv_replace (faults.c:", "tprof mpi");
    cr_assert_eq(json_array_size(advice_for("balanced", 2)), 0);
    assert_contains(run_ok("tprof snapshot balanced"), "This run looks healthy");
    /* Pipit takes a group's id for the rank, and tells threads apart by the low half of their ids.
     */
    cr_assert_str_eq(run_ok("otf2-print -G uneven_loop/traces.otf2 | awk '$1 == \"LOCATION\" { "
                            "print $2, $NF }' | sort -n"),
                     "0 <0>\n1 <1>\n2 <0>\n3 <1>\n");
}

Test(faults, an_unchanged_binary_without_samples_is_blamed_by_its_lines)
{
    run_ok("mpicc -O2 -g -fopenmp \"$SRC/test/tprof/programs/faults.c\" -o faults && mpirun -n 2 "
           "tracerun -c -samples -o r ./faults late_sender");
    assert_first(array_at(report("snapshot r"), "advice"), "late_sender",
                 "rank 0 works longer before MPI_Send (faults.c:", "tprof waits");
}
