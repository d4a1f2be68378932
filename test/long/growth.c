/* Definitions do not grow with the length of a run, and the totals of MPI and OpenMP are exact. */
#include "test/long/long.h"

#define BUILD_RENEW "tracecc -O1 -g -fopenmp -pthread " LONG_PROGRAMS "/renew.c -ldl -o renew"
#define BUILD_RENEW_MPI "tracecc -O1 -g -pthread " LONG_PROGRAMS "/renew_mpi.c -o renew_mpi"
#define RENEW                                                                                      \
    "TPROF_OMP_SWAP=force OMP_WAIT_POLICY=passive OMP_THREAD_LIMIT=4 KMP_WARNINGS=0 ./renew"
#define RENEW_MPI "mpirun -n 2 ./renew_mpi"

struct footprint {
    double defined_words, streams; /* in the spool */
    double definitions;            /* the bytes of traces.def */
};

/* Kills the run at its end, to see its spool, and converts that into `run`. */
static struct footprint footprint_of(const char *command, const char *what, long steps)
{
    struct footprint footprint;

    run_expecting(KILLED,
                  "rm -rf run; TPROF_DIR=run TPROF_DETAIL=256K TPROF_THROTTLE=off %s %s %ld kill",
                  command, what, steps);
    footprint.defined_words =
        number_in(run_ok("for buffer in run/traces.spool/processes/*/4294967295.buffer; do\n"
                         "od -An -j16 -N8 -tu8 $buffer; done | sort -n | tail -1"));
    footprint.streams = number_in(
        run_ok("find run/traces.spool/processes -name '[0-9]*.*' | sed 's/[a-z0-9]*$//' | "
               "sort -u | wc -l"));
    footprint.definitions = number_in(run_ok("tprof finish run >&2; stat -c %%s run/traces.def"));
    return footprint;
}

/* Both runs are past the limits. The longer one is left in `run`, and has all calls of `work`. */
static void assert_bounded(const char *command, const char *what, long steps, long more_steps)
{
    struct footprint first = footprint_of(command, what, steps);
    struct footprint second = footprint_of(command, what, steps + more_steps);

    /* The smallest definition has two words. The edges of the slices take a few. */
    cr_assert_lt(second.defined_words, first.defined_words + 1.5 * (double)more_steps, "%s", what);
    /* A thread may begin before the last one has ended. */
    cr_assert_leq(second.streams, first.streams + 4, "%s", what);
    cr_assert_lt(second.definitions, 1.25 * first.definitions + 1000, "%s", what);
    cr_assert_eq(calls_of(report("summary --ranks 0 run"), "work"), steps + more_steps, "%s", what);
    assert_valid_partial("run");
}

static const json_t *mpi_call(const json_t *mpi, const char *name)
{
    const json_t *row = find_row(mpi, "functions", "name", name);

    cr_assert_not_null(row, "%s is missing", name);
    return row;
}

Test(growth, threads_share_streams)
{
    run_ok(BUILD_RENEW);
    assert_bounded(RENEW, "threads", 3000, 2000);
    cr_assert_eq(calls_of(report("summary run"), "pthread_join"), 5000);
    cr_assert_eq(calls_of(report("summary run"), "leave_early"), 50);
    assert_contains(run_ok("tprof info run"), "share a row with those that had ended");
}

/* The room is that of 128 locations, and the other threads share one. All end within a call. */
Test(growth, time_between_threads_is_in_no_call)
{
    run_ok(BUILD_RENEW
           "; TPROF_DIR=run TPROF_DETAIL=4M TPROF_COUNTERS=task-clock ./renew threads 200");
    assert_valid("run");
    cr_assert_eq(number_in(run_ok("otf2-print -G run/traces.otf2 | grep -c '^LOCATION '")), 130);
    /* Each thread has its four records, and no call is open between two threads. */
    cr_assert_str_eq(
        run_ok(
            "otf2-print run/traces.otf2 | awk '\n"
            "/^ENTER/ { depth[$2]++; if ($2 != 0 && !alive[$2]) stray++ }\n"
            "/^LEAVE/ { depth[$2]-- }\n"
            "/^THREAD_BEGIN/ { alive[$2] = $NF }\n"
            "/^THREAD_END/ { stray += depth[$2] + (alive[$2] != $NF); alive[$2] = 0 }\n"
            "/^THREAD_/ { records++ }\n"
            "/^METRIC/ { value = $NF + 0; falls += value < last[$2]; last[$2] = value; read++ }\n"
            "END { print records, stray + 0, falls + 0, (read > 800) }'"),
        "800 0 0 1\n");
}

Test(growth, teams_change)
{
    run_ok(BUILD_RENEW);
    assert_bounded(RENEW, "forkers", 2500, 1000);
    assert_number(json_array_get(rows_at(report("omp run"), "regions"), 0), "calls", 3500);
    assert_bounded(RENEW, "teams", 2000, 1000);

    /* Both regions have two threads and three in turn. */
    json_t *regions = rows_at(report("omp run"), "regions"), *region;
    size_t index;

    cr_assert_eq(json_array_size(regions), 2);
    json_array_foreach (regions, index, region) {
        assert_number(region, "calls", 3000);
        cr_assert_float_eq(number_at(region, "team_size"), 2.5, 1e-9);
    }
    assert_contains(run_ok("tprof info run"), "teams changed so often");
}

Test(growth, phases_share_names)
{
    run_ok(BUILD_RENEW);
    assert_bounded(RENEW, "phases", 5000, 45000);

    const json_t *summary = report("summary run");

    cr_assert_eq(calls_of(summary, "step 4095 of 9"), 1);
    cr_assert_eq(calls_of(summary, "step # of #"), 50000 - 4096);
    assert_contains(run_ok("tprof info run"), "more than 4096 names");
    assert_lacks(run_ok("tprof info run"), "matched no phase");
    assert_bounded(RENEW, "words", 9000, 11000);
    cr_assert_eq(calls_of(report("summary run"), "(other phases)"), 20000 - 2 * 4096);
    run_ok("TPROF_DIR=fits ./renew phases 4200");
    cr_assert_eq(calls_of(report("summary fits"), "step 4199 of 9"), 1);
}

Test(growth, reloaded_library_keeps_its_regions)
{
    write_text("plugin.c", "void plugged(void (*work)(void)) { work(); }\n");
    run_ok(BUILD_RENEW "; tracecc -O0 -fPIC -shared plugin.c -o plugin.so");
    assert_bounded(RENEW, "plugins", 100, 900);
    cr_assert_eq(calls_of(report("summary run"), "plugged"), 1000);
}

Test(growth, communicators_and_windows_share_definitions)
{
    run_ok(BUILD_RENEW_MPI);
    assert_bounded(RENEW_MPI, "comms", 400, 1600);
    assert_number(mpi_call(report("mpi run"), "MPI_Recv"), "bytes", 3 * 2000);
    assert_contains(run_ok("tprof info run"), "share their definitions");
    assert_bounded(RENEW_MPI, "windows", 300, 500);
    assert_number(mpi_call(report("mpi run"), "MPI_Put"), "bytes", 2 * 3 * 800);
}

Test(growth, refused_collectives_are_not_defined_for_ever)
{
    run_ok(BUILD_RENEW_MPI);
    assert_bounded(RENEW_MPI, "refusals", 5000, 5000);
    assert_contains(run_ok("tprof info run"), "refused more than 4096 collectives");
}

/* Each run fits its room, and has every message. */
Test(growth, shared_communicators_keep_messages_in_order)
{
    static const struct {
        const char *what;
        int steps, messages;
    } ways[] = {{"comms", 1000, 2000},
                {"overlaps", 2000, 2 * (2000 - 40)},
                {"chain", 1000, 2000},
                {"groups", 3000, 6000}};

    run_ok(BUILD_RENEW_MPI);
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        run_ok("rm -rf run; TPROF_DIR=run TPROF_DETAIL=2M " RENEW_MPI " %s %d", ways[i].what,
               ways[i].steps);
        assert_valid("run");
        cr_assert_lt(number_in(run_ok("otf2-print -G run/traces.otf2 | grep -c '^COMM '")),
                     ways[i].steps * 0.7, "%s", ways[i].what);
        /* The n-th message that is received on a communicator has the size of the n-th sent. */
        cr_assert_eq(
            number_in(run_ok(
                "otf2-print run/traces.otf2 | awk '/^MPI_(I?SEND|RECV) / {\n"
                "match($0, /Communicator: [^>]*/); comm = substr($0, RSTART, RLENGTH)\n"
                "match($0, /Length: [0-9]*/); size = substr($0, RSTART, RLENGTH)\n"
                "if ($2 == 0) sent[comm, ++sends[comm]] = size\n"
                "else received[comm, ++receives[comm]] = size }\n"
                "END { for (key in sent) same += sent[key] == received[key]; print same }'")),
            ways[i].messages, "%s", ways[i].what);
        assert_number(report("waits run"), "unmatched", 0);
    }
}

static void assert_bytes_of_starts(const json_t *mpi, double received, double broadcast)
{
    assert_number(mpi_call(mpi, "MPI_Irecv"), "bytes", received);
    assert_number(mpi_call(mpi, "MPI_Waitall"), "bytes", 0);
    if (broadcast > 0)
        assert_number(mpi_call(mpi, "MPI_Ibcast"), "bytes_received", broadcast);
}

Test(growth, bytes_go_to_the_call_that_started_a_request)
{
    run_ok(BUILD_RENEW_MPI);
    record_both_ways(0, 100000, RENEW_MPI " floods 1");
    assert_bytes_of_starts(assert_same_figures("mpi"), 2 * (20 + 20000), 0);
    footprint_of(RENEW_MPI, "helpers", 1000);
    assert_bytes_of_starts(report("mpi run"), 2 * 23 * 1000, 2 * 7 * 1000);
    assert_valid_partial("run");

    /* A share is of the time of all threads. The others live one after another, and not during
     * MPI_Init_thread or the half second for which the main thread rests. */
    const json_t *init = mpi_call(report("mpi --ranks 0 run"), "MPI_Init_thread");
    const json_t *root =
        find_row(report("summary --ranks 0 run"), "functions", "name", ".application");

    cr_assert_lt(number_at(init, "time_s") / number_at(init, "share"),
                 2 * number_at(root, "inclusive_s") - number_at(init, "time_s") - 0.5);
}

Test(growth, mpi_is_the_same_both_ways)
{
    static const struct {
        const char *program;
        int ranks;
    } runs[] = {{"messages", 2}, {"collectives", 3}, {"windows", 2},
                {"freed", 2},    {"callbacks", 2},   {"threads", 2}};

    for (size_t i = 0; i < sizeof runs / sizeof *runs; i++) {
        run_ok("mpicc.openmpi -g -w -pthread \"$SRC/test/mpi/programs/%s.c\" -o app",
               runs[i].program);
        record_both_ways(0, 500, "mpirun.openmpi -n %d tracerun ./app", runs[i].ranks);
        assert_same_figures("mpi");
        assert_valid_partial("summed");
    }
}

static void assert_same_threads(const char *command)
{
    record_both_ways(0, 1000, "%s", command);
    rows_at(assert_same_figures("omp"), "threads");
    assert_same_figures("summary");
    assert_same_figures("tree");
    assert_valid_partial("summed");
}

Test(growth, openmp_is_the_same_both_ways)
{
    run_ok(
        "for program in constructs tasks threads; do\n"
        "tracecc -D_GNU_SOURCE -O2 -g -fopenmp \"$SRC/test/omp/programs/$program.c\" -o $program\n"
        "done; " BUILD_RENEW);
    assert_same_threads("OMP_WAIT_POLICY=passive ./constructs");
    assert_same_threads("OMP_WAIT_POLICY=passive ./tasks untied");
    assert_same_threads("tracerun --collect locks ./threads locks");
    assert_same_threads(RENEW " forkers 20");
}

/* A worker that a later team does without is idle to the end, which must not count as a wait. */
Test(growth, nested_teams_are_the_same_both_ways)
{
    run_ok("tracecc -O2 -g -fopenmp \"$SRC/test/omp/programs/teams.c\" -o teams");
    record_both_ways(0, 10000, "OMP_WAIT_POLICY=passive ./teams 1");
    assert_valid_partial("summed");

    const json_t *whole = report("omp whole"), *summed = report("omp summed");
    json_t *thread;
    size_t index;

    cr_assert_eq(length_at(summed, "threads"), length_at(whole, "threads"));
    json_array_foreach (rows_at(whole, "threads"), index, thread)
        cr_assert_float_eq(
            number_at(json_array_get(array_at(summed, "threads"), index), "barrier_wait_s"),
            number_at(thread, "barrier_wait_s"), 1e-8);
}
