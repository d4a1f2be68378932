/* Tests the tables of `tprof mpi` for communicators and collectives. */
#include "test/long/long.h"
#include "test/mpi/launch.h"
#include "test/tprof/builder.h"

#include <string.h>

#define MIB 1048576

static json_t *comm_row(const json_t *mpi, const char *name)
{
    json_t *row = find_row(mpi, "communicators", "name", name);

    cr_assert_not_null(row, "there is no communicator %s", name);
    return row;
}

Test(mpi_comms, a_large_alltoall_is_among_the_sizes)
{
    build_app("openmpi", "alltoall");
    trace_app("openmpi", 2, "./app");

    json_t *mpi = report("mpi result"), *world = comm_row(mpi, "MPI_COMM_WORLD");
    json_t *sizes = find_row(mpi, "collective_sizes", "name", "MPI_Alltoall");

    cr_assert_eq(number_at(world, "size"), 2);
    cr_assert_eq(number_at(world, "calls"), 202);
    cr_assert_eq(number_at(world, "bytes_sent"), 400 * MIB + 8);
    cr_assert_eq(number_at(sizes, "calls"), 200);
    cr_assert_eq(number_at(sizes, "min_bytes"), 2 * MIB);
    cr_assert_eq(number_at(sizes, "bytes_sent_per_rank"), 200 * MIB);
    cr_assert_float_eq(number_at(sizes, "time_s"),
                       number_at(find_row(mpi, "functions", "name", "MPI_Alltoall"), "time_s"),
                       1e-9);
}

/* Another tool's communicator has no name here. A tick is a millisecond. */
Test(mpi_comms, a_wait_counts_for_the_communicator_of_its_requests)
{
    enter_test_folder();

    struct builder *builder = build_open("result", 2, (struct build_options){.foreign = true});
    OTF2_CommRef alone = build_comm(builder, (uint32_t[]){0}, 1);
    OTF2_EvtWriter *writer = build_thread(builder, 0, 0);

    build_call(builder, 0, 100, "MPI_Init");
    for (uint64_t request = 1; request <= 3; request++) {
        build_enter(builder, 100 * request, "MPI_Irecv");
        OTF2_EvtWriter_MpiIrecvRequest(writer, NULL, build_time(builder, 100 * request), request);
        build_leave(builder, 100 * request + request);
    }
    build_enter(builder, 400, "MPI_Wait");
    OTF2_EvtWriter_MpiIrecv(writer, NULL, build_time(builder, 420), 0, alone, 0, 7, 1);
    build_leave(builder, 420);
    build_enter(builder, 500, "MPI_Waitall");
    OTF2_EvtWriter_MpiIrecv(writer, NULL, build_time(builder, 540), 0, alone, 0, 10, 2);
    OTF2_EvtWriter_MpiIrecv(writer, NULL, build_time(builder, 540), 1, WORLD, 0, 30, 3);
    build_leave(builder, 540);
    build_thread(builder, 1, 0);
    build_send(builder, 0, 5, (struct message){0, 0, WORLD, 30});
    build_close(builder);

    json_t *mpi = report("mpi result");

    assert_number(mpi, "communicators.0.size", 1);
    assert_number(mpi, "communicators.0.calls", 3);
    assert_number(mpi, "communicators.0.bytes", 17);
    cr_assert_float_eq(number_at(mpi, "communicators.0.time_s"), 0.023, 1e-12);
    assert_number(mpi, "communicators.1.bytes", 60);
    cr_assert_float_eq(number_at(mpi, "communicators.1.time_s"), 0.008, 1e-12);
    cr_assert_float_eq(number_at(mpi, "on_several_communicators_s"), 0.04, 1e-12);
    cr_assert_float_eq(number_at(mpi, "on_no_communicator_s"), 0.1, 1e-12);
}

static void assert_rows_of_steps(const json_t *mpi, double steps)
{
    json_t *halo = comm_row(mpi, "halo"), *world = comm_row(mpi, "MPI_COMM_WORLD");
    json_t *passing = comm_row(mpi, "MPI_Comm_split (rows.c:37)");

    cr_assert_eq(length_at(mpi, "communicators"), 3);
    cr_assert_eq(number_at(passing, "size"), 1);
    cr_assert_eq(number_at(passing, "calls"), 2 * steps);
    cr_assert_eq(number_at(passing, "bytes_sent"), 2 * steps * 8);
    cr_assert_eq(number_at(halo, "calls"), 2 * steps * (2 + 5 + 2 + 2));
    cr_assert_eq(number_at(halo, "bytes_received"), 2 * steps * (2 * (8 + 1000 + 16) + 300));
    cr_assert_eq(number_at(world, "calls"), 2 * (2 * steps + 3));
    cr_assert_eq(number_at(world, "bytes_sent"), 2 * (100 * steps + 50));
    cr_assert_eq(length_at(mpi, "collectives"), 3);
    cr_assert_eq(length_at(mpi, "collective_sizes"), 4);
    cr_assert_eq(number_at(find_row(mpi, "collectives", "name", "MPI_Iallreduce"), "calls"),
                 2 * steps);
}

Test(mpi_comms, those_made_at_one_line_share_a_row_whole_or_summed)
{
    build_app("openmpi", "rows");
    record_both_ways(0, 60000, "mpirun.openmpi -n 2 tracerun -q ./app 300");
    assert_rows_of_steps(assert_same_figures("mpi"), 300);
}

/* With so small a budget the recorder sums, and the converter goes on from its checkpoint. */
Test(mpi_comms, a_run_past_its_budget_loses_no_call)
{
    build_app("openmpi", "rows");
    trace_app("openmpi", 2, "--detail none --max-size 512K ./app 250");
    cr_assert_lt(number_at(report("info result"), "detail_share"), 1);
    assert_rows_of_steps(report("mpi result"), 250);
}
