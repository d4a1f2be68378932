/* On a trace that EZTrace has written, each figure is right or n/a. */
#include "test/mpi/launch.h"

#define RESULT "app_trace"

static void run_eztrace(const char *part)
{
    build_app("openmpi", "for_eztrace");
    run_ok("mpirun.openmpi -n 2 eztrace -t openmpi ./app %s", part);
    cr_assert(flag_at(report("info " RESULT), "complete"));
}

/* The seconds that otf2-print shows in the calls whose names begin like that. */
static double printed_time(const char *name)
{
    return number_in(run_ok("otf2-print " RESULT "/*.otf2 2>/dev/null | awk 'index($5, \"\\\"%s\") "
                            "== 1 { sum += $1 == \"LEAVE\" ? $3 : -$3 } END { print sum }' "
                            "OFMT=%%.0f",
                            name)) /
           1e9;
}

static void assert_unknown(const json_t *object, const char *key)
{
    cr_assert(json_is_null(value_at(object, key)), "%s has a value", key);
}

Test(mpi_eztrace, has_its_time_messages_and_waits)
{
    run_eztrace("meet");

    json_t *mpi = report("mpi " RESULT), *snapshot = report("snapshot " RESULT);
    json_t *late = find_row(report("waits " RESULT), "waits", "kind", "late_sender");

    cr_assert_float_eq(number_at(snapshot, "mpi_time_s"), printed_time("MPI_") / 2, 1e-8);
    cr_assert_str_eq(matrix_of(RESULT), "0 1 2 500\n");
    cr_assert_eq(number_at(rank_call(mpi, 0, "MPI_Send"), "bytes"), 500);
    cr_assert_eq(number_at(find_row(mpi, "communicators", "name", "MPI_COMM_WORLD"), "calls"), 20);
    assert_unknown(rank_call(mpi, 0, "MPI_Allreduce"), "bytes");
    cr_assert_eq(number_at(late, "rank"), 1);
    cr_assert_gt(number_at(late, "time_s"), 0);
    cr_assert_leq(number_at(late, "time_s"), printed_time("MPI_Recv"));
    cr_assert_geq(number_at(snapshot, "elapsed_s"), printed_time("Working") / 2);
    cr_assert_not(json_is_null(value_at(snapshot, "mpi_imbalance_s")));
    assert_unknown(report("info " RESULT), "ranks.0.host");
    assert_unknown(snapshot, "host_count");
}

Test(mpi_eztrace, has_no_waits_if_nothing_aligns_its_clocks)
{
    run_eztrace("");
    cr_assert_str_eq(matrix_of(RESULT), "0 1 2 500\n");
    cr_assert_eq(length_at(report("waits " RESULT), "waits"), 0);
    assert_unknown(report("snapshot " RESULT), "mpi_imbalance_s");
    assert_unknown(report("snapshot " RESULT), "efficiency.parallel");
    assert_contains(run_ok("tprof waits " RESULT), "different moments");
}

Test(mpi_eztrace, lacks_the_ends_of_requests)
{
    run_eztrace("exchange");

    json_t *mpi = report("mpi " RESULT);

    cr_assert_eq(number_at(rank_call(mpi, 1, "MPI_Isend"), "bytes"), 200);
    assert_unknown(rank_call(mpi, 1, "MPI_Irecv"), "bytes");
    assert_unknown(rank_call(mpi, 1, "MPI_Sendrecv"), "bytes_sent");
    assert_contains(json_dumps(value_at(mpi, "notes"), 0), "no messages for MPI_Sendrecv");
    cr_assert_eq(length_at(mpi, "communicators"), 0);
    assert_unknown(report("snapshot " RESULT), "mpi_imbalance_s");
}

Test(mpi_eztrace, of_a_serial_program_has_no_mpi_and_no_bytes)
{
    run_ok("gcc " PROGRAMS "/items.c -o app\n"
           "eztrace -t posixio ./app");

    json_t *snapshot = report("snapshot " RESULT);

    cr_assert(flag_at(snapshot, "complete"));
    assert_unknown(snapshot, "mpi_time_s");
    assert_lacks(run_ok("tprof io " RESULT), "No file on a disk was read or written");
}
