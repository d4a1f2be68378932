/* Tests `tprof mpi` on traces with known contents. A tick is a millisecond. */
#include "test/mpi/launch.h"
#include "test/tprof/builder.h"

/* Writes the trace as another tool would, which names each peer by its rank in the communicator. */
static void build_exchange(void)
{
    enter_test_folder();

    struct builder *builder = build_open("result", 3, (struct build_options){.foreign = true});
    OTF2_CommRef odd_order = build_comm(builder, (uint32_t[]){2, 0}, 2);
    OTF2_EvtWriter *writer = build_thread(builder, 0, 0);

    build_enter(builder, 0, "main");
    for (int i = 0; i < 3; i++) {
        build_site(builder, "solver.c", i == 0 ? 10 : 20);
        build_send(builder, 10 * i, 10 * i + 5, (struct message){2, 0, odd_order, 1023 + i});
    }
    build_enter(builder, 40, "MPI_Isend");
    OTF2_EvtWriter_MpiIsend(writer, NULL, build_time(builder, 40), 1, WORLD, 0, 99, 5);
    build_leave(builder, 41);
    build_enter(builder, 41, "MPI_Wait");
    OTF2_EvtWriter_MpiRequestCancelled(writer, NULL, build_time(builder, 45), 5);
    build_leave(builder, 45);
    build_leave(builder, 100);

    build_thread(builder, 1, 0);
    build_call(builder, 0, 100, "main");
    build_thread(builder, 2, 0);
    build_enter(builder, 0, "main");
    for (int i = 0; i < 3; i++)
        build_recv(builder, 20 * i, 20 * i + 20, (struct message){0, 0, odd_order, 1023 + i});
    build_leave(builder, 100);
    build_close(builder);
}

Test(mpi_report, counts_times_shares_and_bytes)
{
    build_exchange();

    json_t *mpi = report("mpi result"), *send = rank_call(mpi, 0, "MPI_Send");
    json_t *ranks = json_object_get(mpi, "ranks");

    cr_assert_eq(number_at(send, "calls"), 3);
    cr_assert_float_eq(number_at(send, "time_s"), 0.015, 1e-12);
    cr_assert_float_eq(number_at(send, "share"), 0.15, 1e-12);
    cr_assert_eq(number_at(send, "bytes"), 3072);
    cr_assert_eq(number_at(rank_call(mpi, 2, "MPI_Recv"), "bytes_received"), 3072);
    cr_assert_eq(json_array_size(ranks), 3);
    cr_assert_float_eq(number_at(json_array_get(ranks, 0), "share"), 0.2, 1e-12);
    cr_assert_float_eq(number_at(find_row(mpi, "functions", "name", "MPI_Recv"), "share"), 0.2,
                       1e-12);
    /* A cancelled send moved nothing. */
    cr_assert_eq(number_at(rank_call(mpi, 0, "MPI_Isend"), "bytes"), 0);
    cr_assert_str_eq(matrix_of("result"), "0 2 3 3072\n");
    cr_assert_str_eq(run_ok("tprof mpi --format csv --table sizes result | tr -d '\\r'"),
                     "min_bytes,max_bytes,messages,bytes\n512,1023,1,1023\n1024,2047,2,2049\n");

    json_t *costliest = json_array_get(json_object_get(mpi, "sites"), 0);
    cr_assert_eq(number_at(costliest, "line"), 20);
    cr_assert_eq(number_at(costliest, "calls"), 2);
    assert_contains(run_ok("tprof mpi result"), "solver.c:20");
    cr_assert_eq(length_at(report("mpi --ranks 2 result"), "ranks"), 1);
}

Test(mpi_report, a_large_matrix_is_binned)
{
    enter_test_folder();

    struct builder *builder = build_open("result", 100, (struct build_options){0});

    for (uint32_t rank = 0; rank < 100; rank++) {
        build_thread(builder, rank, 0);
        build_send(builder, 0, 1,
                   (struct message){rank < 4 ? 99 : 0, 0, WORLD, rank < 4 ? 100 : 30});
    }
    build_close(builder);

    const char *text = run_ok("tprof mpi result");
    assert_contains(text, "each stands for 4 ranks");
    assert_contains(text, "\n   0 |                                                @@|\n");
    assert_contains(text, "\n  96 |++                                                |\n");
    assert_contains(text, "@@ 400 B");
    assert_lacks(text, "\033");
    cr_assert_eq(length_at(report("mpi result"), "matrix"), 100);
}

Test(mpi_report, a_run_without_mpi_says_so)
{
    run_ok("tracerun -q -o result true");
    assert_contains(run_ok("tprof mpi result"), "No MPI call was recorded");
    cr_assert_eq(length_at(report("mpi result"), "matrix"), 0);
}
