/* The waits and efficiencies of real programs. */
#include "test/long/long.h"
#include "test/tprof/support.h"

#include <string.h>

#define PROGRAMS "\"$SRC/test/waits/programs\""

static const struct way {
    const char *function, *kind;
} WAYS[] = {{"by_probe", "late_sender"},      {"by_mprobe", "late_sender"},
            {"by_iprobe", "late_sender"},     {"by_test", "late_sender"},
            {"by_iallreduce", "wait_at_nxn"}, {"by_ibarrier", "wait_at_barrier"},
            {"by_grid", "wait_at_nxn"},       {"by_graph", "wait_at_nxn"},
            {"by_scan", "early_scan"},        {"by_split", "wait_at_create"},
            {"by_fence", "wait_at_fence"},    {"by_complete", "early_wait"},
            {"by_post", "late_post"},         {"by_lock", "lock_contention"},
            {"by_write", "wait_at_file"},     {"by_view", "wait_at_file"},
            {"by_bridge", "wait_at_create"}};

/* The seconds of that kind of wait in the way's function, which `extra_work` has caused. */
static double caused_in(const json_t *waits, const struct way *way)
{
    const json_t *row;
    double seconds = 0;
    size_t i;

    json_array_foreach (rows_at(waits, "waits"), i, row) {
        const json_t *path = array_at(row, "path");
        const char *caller = json_string_value(json_array_get(path, json_array_size(path) - 2));
        const char *cause = json_string_value(value_at(row, "cause_function"));

        if (caller != NULL && strcmp(caller, way->function) == 0 && cause != NULL &&
            strcmp(cause, "extra_work") == 0 && strcmp(text_at(row, "kind"), way->kind) == 0)
            seconds += number_at(row, "time_s");
    }
    return seconds;
}

/* On a loaded machine the waiting rank may itself come late, so half of the delay must do. */
static void assert_all_ways_wait(const char *compiler, const char *launcher)
{
    run_alone();
    run_ok("TPROF_CC=%s tracecc -O1 " PROGRAMS
           "/late.c -o late; TPROF_DIR=r %s -n 2 ./late all 2 30000",
           compiler, launcher);

    const json_t *waits = ask("waits r");

    for (size_t i = 0; i < COUNT_OF(WAYS); i++)
        cr_assert_gt(caused_in(waits, &WAYS[i]), 0.03, "%s", WAYS[i].function);
}

Test(programs, every_way_to_wait_has_its_kind_and_cause)
{
    assert_all_ways_wait("mpicc.openmpi", "mpirun.openmpi");
}

Test(programs, so_it_has_under_mpich)
{
    assert_all_ways_wait("mpicc.mpich", "mpirun.mpich");
}

Test(programs, a_long_run_has_about_the_waits_of_the_whole_trace)
{
    run_alone();
    run_ok("TPROF_CC=mpicc.openmpi tracecc -O1 " PROGRAMS "/late.c -o late");
    record_both_ways(0, 60000, "mpirun.openmpi -n 2 ./late mixed 150 500");

    const json_t *whole = ask("waits whole"), *summed = ask("waits summed"), *row;
    size_t i;

    cr_assert(flag_at(summed, "estimated"));
    cr_assert_geq(length_at(whole, "kinds"), 10);
    json_array_foreach (array_at(whole, "kinds"), i, row) {
        const char *kind = text_at(row, "kind");
        double all = number_at(row, "time_s");

        if (all > 0.05)
            cr_assert_float_eq(waiting(summed, kind, 0) + waiting(summed, kind, 1), all, all / 2,
                               "%s", kind);
    }
}

Test(programs, an_epoch_waits_for_a_partner_whose_window_is_not_known)
{
    run_alone();
    run_ok("TPROF_CC=mpicc.openmpi tracecc -O1 " PROGRAMS "/epochs.c -o app");
    record_both_ways(0, 60000, "mpirun.openmpi -n 2 ./app");

    double all = waiting(ask("waits whole"), "early_wait", 0);

    cr_assert_gt(all, 0.25);
    cr_assert_float_eq(waiting(ask("waits summed"), "early_wait", 0), all, all / 2);
}

Test(programs, a_late_writer_is_not_slow_io)
{
    run_alone();
    run_ok("mpicc.openmpi -O1 -g " PROGRAMS
           "/late.c -o late; mpirun.openmpi -n 2 tracerun -o r ./late write 8 100000");

    const json_t *snapshot = ask("snapshot r"), *cause = value_at(ask("waits r"), "causes.0");

    cr_assert_str_eq(text_at(cause, "function"), "extra_work");
    assert_number(cause, "rank", 1);
    cr_assert_lt(number_at(snapshot, "io.time_s"), number_at(snapshot, "mpi_imbalance_s") / 2);
    assert_lacks(run_ok("tprof snapshot r"), "Slow file I/O");
}

Test(programs, writing_a_file_is_not_communication)
{
    run_ok("mpicc.openmpi " PROGRAMS "/one_file.c -o app; mpirun.openmpi -n 1 tracerun -o r ./app");

    const json_t *snapshot = ask("snapshot r");

    cr_assert_gt(number_at(snapshot, "efficiency.communication"), 0.99);
    cr_assert_lt(number_at(snapshot, "efficiency.io"), 0.5);
    assert_figure(snapshot, "mpi_time_s",
                  number_at(row_named(ask("mpi r"), "functions", "MPI_Init"), "time_s"));
}

Test(programs, two_threads_outside_teams_both_work)
{
    run_ok("tracecc -O1 -fopenmp -pthread " PROGRAMS "/two_threads.c -o app; TPROF_DIR=r ./app");

    const json_t *snapshot = ask("snapshot r");

    assert_number(snapshot, "thread_count", 3);
    cr_assert_eq(length_at(snapshot, "binding"), 2);
    cr_assert_gt(number_at(snapshot, "efficiency.parallel"), 0.6);
    assert_lacks(run_ok("tprof snapshot r"), "Serial section");
}

Test(programs, have_no_efficiency_if_paused_throughout)
{
    run_ok("mpicc.openmpi " PROGRAMS "/late.c -o late\n"
           "mpirun.openmpi -n 2 tracerun --paused -o r ./late scan 1 1");

    const json_t *snapshot = ask("snapshot r");

    assert_unknown(snapshot, "mpi_time_s");
    assert_unknown(snapshot, "mpi_imbalance_s");
    assert_unknown(snapshot, "efficiency.load_balance");
}
