/* Probes and loops of polls, on traces with known answers. A tick is a microsecond. */
#include "common/format/names.h"
#include "test/tprof/support.h"

static const struct build_options MICROSECONDS = {.ticks_per_second = 1000000};

static void write_late_sender(struct builder *trace, uint32_t rank, uint64_t time)
{
    build_thread(trace, rank, 0);
    build_call(trace, 0, time, "extra");
    build_send(trace, time, time + 1, (struct message){.peer = 0});
}

/* Rank 0 tests `polls` times for 2 ms in all, and succeeds just after rank 1 has sent at 10 ms. */
static void write_folded_tests(const char *name, uint64_t polls)
{
    struct builder *trace = start_trace(name, 2, MICROSECONDS);
    OTF2_EvtWriter *events = build_thread(trace, 0, 0);

    build_enter(trace, 0, "main");
    build_enter(trace, 0, "MPI_Irecv");
    OTF2_EvtWriter_MpiIrecvRequest(events, NULL, 0, 7);
    build_leave(trace, 0);
    build_calls(trace, polls);
    build_call(trace, 0, 2000, "MPI_Test");
    build_enter(trace, 10000, "MPI_Test");
    OTF2_EvtWriter_MpiIrecv(events, NULL, 10001, 1, WORLD, 0, 0, 7);
    build_leave(trace, 10001);
    build_call(trace, 10001, 20000, "after");
    build_leave(trace, 20000);
    write_late_sender(trace, 1, 10000);
    build_close(trace);
}

Test(polls, a_loop_that_only_tests_waits_also_between_its_tests)
{
    write_folded_tests("r", 20000);

    const json_t *waits = ask("waits r"), *snapshot = ask("snapshot r");

    assert_waiting(waits, "late_sender", 0, 0.01);
    cr_assert_str_eq(text_at(waits, "waits.0.cause_function"), "extra");
    assert_figure(row_named(waits, "critical_path", "extra"), "time_s", 0.01);
    cr_assert_null(find_row(waits, "critical_path", "name", "main"));
    assert_figure(snapshot, "mpi_time_s", 0.010002 / 2);
    assert_figure(snapshot, "efficiency.communication", 0.5);
    assert_figure(snapshot, "efficiency.transfer", 19999.0 / 20000);
    cr_assert_str_eq(text_at(snapshot, "advice.0.kind"), "late_sender");
}

Test(polls, a_loop_that_works_between_its_tests_does_not_wait)
{
    write_folded_tests("r", 100);
    cr_assert_eq(length_at(ask("waits r"), "waits"), 0);
    assert_figure(ask("snapshot r --ranks 0"), "mpi_time_s", 0.002001);
}

/* As other tools write them. The first probe is followed by work, and is not part of the loop. */
Test(polls, single_probes_are_joined_up_to_their_receive)
{
    struct builder *trace = start_trace("r", 2, MICROSECONDS);

    build_thread(trace, 0, 0);
    build_call(trace, 0, 1, "MPI_Iprobe");
    for (uint64_t time = 400; time <= 1000; time += 4) {
        build_call(trace, time, time + 2, "MPI_Iprobe");
        build_call(trace, time + 2, time + 3, "MPI_Wtime");
    }
    build_call(trace, 1004, 1005, "MPI_Get_count");
    build_recv(trace, 1005, 1010, (struct message){.peer = 1});
    write_late_sender(trace, 1, 1000);
    build_close(trace);

    const json_t *waits = ask("waits r");

    assert_waiting(waits, "late_sender", 0, 0.0006);
    cr_assert_str_eq(text_at(waits, "waits.0.name"), "MPI_Iprobe");
}

Test(polls, probes_find_their_messages_when_the_receives_follow_later)
{
    struct builder *trace = start_trace("r", 3, MICROSECONDS);

    build_thread(trace, 0, 0);
    build_call(trace, 0, 1001, "MPI_Probe");
    build_call(trace, 1001, 5001, "MPI_Probe");
    build_recv(trace, 5001, 5002, (struct message){.peer = 1});
    build_recv(trace, 5002, 5003, (struct message){.peer = 2});
    write_late_sender(trace, 1, 1000);
    write_late_sender(trace, 2, 5000);
    build_close(trace);

    const json_t *waits = ask("waits r");

    assert_waiting(waits, "late_sender", 0, 0.004999);
    assert_figure(waits, "causes.0.rank", 2);
    assert_figure(waits, "causes.1.time_s", 0.001);
}

Test(polls, a_loop_may_test_after_its_probe)
{
    struct builder *trace = start_trace("r", 2, MICROSECONDS);

    build_thread(trace, 0, 0);
    for (uint64_t time = 400; time <= 1000; time += 4) {
        build_call(trace, time, time + 2, "MPI_Iprobe");
        build_call(trace, time + 2, time + 4, "MPI_Test");
    }
    build_recv(trace, 1005, 1010, (struct message){.peer = 1});
    write_late_sender(trace, 1, 1000);
    build_close(trace);

    const json_t *waits = ask("waits r");

    assert_waiting(waits, "late_sender", 0, 0.0006);
    cr_assert_str_eq(text_at(waits, "waits.0.name"), "MPI_Iprobe");
}

/* Two ranks spend 1 s in so many calls. Returns the advice on that, or NULL. */
static const json_t *advice_on_calls(const char *name, const char *call, uint64_t calls, bool died)
{
    struct builder *trace = start_trace(name, 2, (struct build_options){0});

    for (uint32_t rank = 0; rank < 2; rank++) {
        build_thread(trace, rank, 0);
        for (uint64_t i = 0; i < calls; i++)
            build_call(trace, i * 1000 / calls, (i + 1) * 1000 / calls, call);
        if (died)
            build_rank_property(trace, PROPERTY_STATE, "died");
    }
    build_close(trace);

    const json_t *snapshot = ask("snapshot %s", name);

    return length_at(snapshot, "advice") > 0 ? find_row(snapshot, "advice", "kind", "mpi_call")
                                             : NULL;
}

Test(polls, only_frequent_calls_that_ended_are_to_be_made_less_often)
{
    assert_contains(text_at(advice_on_calls("many", "MPI_Pack", 50, false), "text"), "less often");
    assert_lacks(text_at(advice_on_calls("few", "MPI_Pack", 2, false), "text"), "less often");
    cr_assert_null(advice_on_calls("open", "MPI_Recv", 1, true));
    cr_assert_null(advice_on_calls("alone", "MPI_Probe", 1, false));
    cr_assert_null(advice_on_calls("polling", "MPI_Test", 50, true));
    assert_figure(advice_on_calls("killed", "MPI_Pack", 50, true), "gain_s", 0.98);
}

/* Rank 1 is killed in the tenth collective, which rank 0 has ended. */
Test(polls, a_killed_run_keeps_its_advice_on_the_transfers_that_ended)
{
    struct builder *trace = start_trace("r", 2, (struct build_options){0});

    for (uint32_t rank = 0; rank < 2; rank++) {
        OTF2_EvtWriter *events = build_thread(trace, rank, 0);

        for (uint64_t i = 0; i < 10; i++) {
            build_enter(trace, 100 * i, "MPI_Alltoall");
            OTF2_EvtWriter_MpiCollectiveBegin(events, NULL, 100 * i);
            if (i + rank < 10)
                OTF2_EvtWriter_MpiCollectiveEnd(events, NULL, 100 * i + 100,
                                                OTF2_COLLECTIVE_OP_ALLTOALL, WORLD,
                                                OTF2_UNDEFINED_UINT32, 1 << 20, 1 << 20);
            build_leave(trace, 100 * i + 100);
        }
        build_call(trace, 1000, 1000, "last");
        build_rank_property(trace, PROPERTY_STATE, "died");
    }
    build_close(trace);

    const json_t *snapshot = ask("snapshot r");

    cr_assert_eq(length_at(snapshot, "advice"), 1);
    assert_figure(find_row(snapshot, "advice", "kind", "transfer"), "gain_s", 0.9);
    cr_assert_null(find_row(snapshot, "not_examined", "what", "MPI"));
    cr_assert_not_null(find_row(snapshot, "not_examined", "what", "the last MPI calls"));
}

/* The I/O report has that time, and the advice on it. */
Test(polls, those_for_a_request_on_a_file_get_no_advice_on_mpi)
{
    struct builder *trace = start_trace("r", 2, (struct build_options){0});

    build_comm_uses(trace, WORLD, 1);
    for (uint32_t rank = 0; rank < 2; rank++) {
        OTF2_EvtWriter *events = build_thread(trace, rank, 0);

        build_enter(trace, 0, "MPI_File_iwrite");
        OTF2_EvtWriter_IoOperationBegin(events, NULL, 0, WORLD, OTF2_IO_OPERATION_MODE_WRITE,
                                        OTF2_IO_OPERATION_FLAG_NON_BLOCKING, 8, 1);
        OTF2_EvtWriter_IoOperationIssued(events, NULL, 0, WORLD, 1);
        build_leave(trace, 1);
        build_enter(trace, 1, "MPI_Test");
        OTF2_EvtWriter_IoOperationComplete(events, NULL, 1000, WORLD, 8, 1);
        build_leave(trace, 1000);
    }
    build_close(trace);
    assert_lacks(run_ok(TPROF "snapshot r"), "Long in MPI");
}
