/* Tests the records that C programs leave, on both MPIs. */
#include "test/mpi/launch.h"

#include <stdlib.h>

/* The trace must hold the records that the program says it should, as programs/expect.h describes.
 */
static void assert_records(const char *mpi, const char *program, int ranks)
{
    build_app(mpi, program);
    trace_app(mpi, ranks, "./app");
    run_ok("otf2-print result/traces.otf2 | awk -f \"$SRC/test/mpi/records.awk\" >records");
    for (int rank = 0; rank < ranks; rank++)
        run_ok("test -s expected.%d && sed -n 's/^%d //p' records | diff expected.%d -", rank, rank,
               rank);
}

/* The same for a program whose messages all have their records. Returns their number. */
static long assert_as_expected(const char *mpi, const char *program, int ranks)
{
    assert_records(mpi, program, ranks);
    return assert_matched("result");
}

TEST_BOTH(point_to_point)
{
    long messages = assert_as_expected(mpi, "messages", 2);
    json_t *mpi_report = report("mpi result");

    cr_assert_eq(messages, number_in(run_ok("cat expected.* | grep -cE ' i?send '")));
    /* The bytes of a request count for the call that starts it. */
    cr_assert_eq(number_at(rank_call(mpi_report, 1, "MPI_Irecv"), "bytes"), 4 * (1 + 7 + 100));
    cr_assert_eq(number_at(rank_call(mpi_report, 1, "MPI_Waitall"), "bytes"), 0);
    /* The call that the error handler jumped out of is closed, and hides no later one. */
    cr_assert_eq(calls_at(report("tree result"), ".application/MPI_Finalize"), 2);
}

TEST_BOTH(failed_calls)
{
    assert_records(mpi, "failures", 2);
    assert_valid_partial("result");
    assert_number(report("waits result"), "unmatched", 0);
    assert_contains(run_ok("tprof info result"), "its message was too long");
}

TEST_BOTH(freed_receives)
{
    assert_records(mpi, "freed", 2);
    assert_valid_partial("result");
    assert_number(report("waits result"), "unmatched", 0);
    /* Three freed receives have 24 bytes, and one that is waited for has 4. */
    assert_number(rank_call(report("mpi result"), 1, "MPI_Irecv"), "bytes", 28);
}

Test(mpi_mpich, exchanges_and_partitions)
{
    cr_assert_eq(assert_as_expected("mpich", "partitions", 2), 14);
    assert_number(report("waits result"), "unmatched", 0);
    assert_contains(run_ok("tprof info result"), "are an estimate");
}

TEST_BOTH(collectives)
{
    cr_assert_eq(assert_as_expected(mpi, "collectives", 3), 0);
}

TEST_BOTH(communicators)
{
    assert_as_expected(mpi, "comms", 4);

    const char *events = run_ok("otf2-print result/traces.otf2 | grep ^MPI_SEND");
    const char *definitions = run_ok("otf2-print -G result/traces.otf2 | tr -s ' '");

    /* MPI gives the second of these communicators the handle that the first one had. */
    cr_assert_eq(count_of(events, "\"first twin\""), 1);
    cr_assert_eq(count_of(events, "\"second twin\""), 1);
    cr_assert_eq(count_of(definitions, "\nINTER_COMM "), 2);
    assert_contains(definitions, "COMM_GROUP");
    /* Readers that take a peer for a world rank rely on this flag. */
    cr_assert_eq(count_of(definitions, "COMM_GROUP"), count_of(definitions, "{GLOBAL_MEMBERS}"));
    assert_contains(definitions, "Size: 2, Periodicity: FALSE");
    assert_contains(definitions,
                    "\"grid\" <0>, Rank: 2 (\"Main thread\" <2>), Coordinates: (1, 0)");
    assert_contains(matrix_of("result"), "\n0 2 1 4\n");
    assert_contains(matrix_of("result"), "\n1 3 1 4\n");
}

Test(mpi_openmpi, members_in_any_order)
{
    cr_assert_eq(assert_as_expected("openmpi", "shuffle", 7), 7 * 30);
}

TEST_BOTH(one_sided)
{
    assert_as_expected(mpi, "windows", 2);
    cr_assert_eq(count_of(run_ok("otf2-print -G result/traces.otf2"), "\nRMA_WIN "), 3);
    /* Each transfer is completed under its own id. */
    run_ok("otf2-print result/traces.otf2 | awk '/Matching:/ { seen[$2, $NF]++ } "
           "END { for (id in seen) { ids++; wrong += seen[id] != 2 } exit !ids || wrong }'");
    /* What moves from rank 0 to rank 1 is rank 0's put, accumulate and fetch, and the four results
     * that rank 1 fetches. */
    assert_contains(run_ok("tprof mpi --format csv --table rma_matrix result"), "\n0,1,7,56");
}

/* The program prints the processor time of its flushes, without and with pending transfers. */
Test(mpi_openmpi, a_flush_ignores_other_targets)
{
    build_app("openmpi", "flushes");

    char *second;
    double alone = strtod(trace_app("openmpi", 2, "./app"), &second),
           crowded = number_in(second + 1);

    cr_assert(alone > 0 && crowded < 30 * alone, "%g s alone, %g s crowded", alone, crowded);
    cr_assert_str_eq(run_ok("otf2-print result/traces.otf2 | grep -c ^RMA_OP_COMPLETE"), "60000\n");
}

TEST_BOTH(threads)
{
    build_app(mpi, "threads");
    trace_app(mpi, 2, "./app");
    assert_valid("result");
    cr_assert_str_eq(matrix_of("result"), "0 1 2001 8004\n");
    cr_assert_str_eq(run_ok("otf2-print result/traces.otf2 | awk '/^MPI_I(SEND|RECV) .* Tag: [01],/"
                            "{ count[$2]++ } END { for (thread in count) print count[thread] }'"),
                     "1000\n1000\n1000\n1000\n");
    /* One request was posted by the main thread and completed by another. */
    cr_assert_eq(number_at(rank_call(report("mpi result"), 1, "MPI_Irecv"), "bytes"), 8004);
}

Test(mpi_openmpi, polls_are_folded)
{
    build_app("openmpi", "polling");

    double measured = number_in(trace_app("openmpi", 1, "-c -io ./app"));
    json_t *mpi_report = report("mpi result"), *summary = report("summary result");
    double recorded = 0;

    assert_valid("result");
    cr_assert_lt(number_at(report("info result"), "events"), 200);
    for (const char **name = (const char *[]){"MPI_Test", "MPI_Iprobe", NULL}; *name; name++) {
        cr_assert_eq(number_at(rank_call(mpi_report, 0, *name), "calls"), 100000);
        cr_assert_eq(calls_of(summary, *name), 100000);
        recorded += number_at(rank_call(mpi_report, 0, *name), "time_s");
    }
    cr_assert_eq(calls_of(summary, "MPI_Testany"), 1000);
    /* The program times its polls from outside, and not the work between them. */
    cr_assert(recorded > 200000 * 2e-9 && recorded < measured, "%g of %g s", recorded, measured);
}

Test(mpi_openmpi, a_pause_keeps_the_tables_right)
{
    build_app("openmpi", "paused");
    trace_app("openmpi", 2, "./app");
    assert_valid_partial("result");
    run_ok("test -s expected.0; test -s expected.1");
    run_ok("otf2-print result/traces.otf2 | awk -f \"$SRC/test/mpi/records.awk\" | sort -s -k1,1 | "
           "cut -d' ' -f2- | diff - <(cat expected.*)");
    cr_assert_eq(calls_of(report("summary result"), "MPI_Pcontrol"), 4);
}

Test(mpi_openmpi, an_exception_ends_the_call)
{
    run_ok("TPROF_CXX=mpicxx.openmpi tracecxx " PROGRAMS "/throwing.cc -o app");
    trace_app("openmpi", 1, "./app");
    cr_assert_eq(calls_at(report("tree result"), ".application/main/deep_barrier()/MPI_Barrier"),
                 1);
}

Test(mpi_mpich, sessions)
{
    build_app("mpich", "session");
    trace_app("mpich", 2, "./app");
    cr_assert_eq(assert_matched("result"), 3);
    cr_assert_str_eq(matrix_of("result"), "0 1 2 12\n1 0 1 4\n");

    json_t *summary = report("summary result");
    cr_assert_eq(calls_of(summary, "MPI_Session_init"), 2);
    cr_assert_eq(calls_of(summary, "MPI_Pready"), 2);
}
