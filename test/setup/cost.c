/* What tprof info says that tracing cost, and a long run's figures of processor time. */
#include "test/support/result.h"
#include "test/tprof/builder.h"

#define BUILD_EXCHANGE "mpicc -O2 -g \"$SRC\"/test/setup/programs/exchange.c -o app\n"

/* A run of 1 s, whose 1,000 words cost 0.2 ms each, and whose conversion and merge took 1 s. */
static json_t *info_on_calls_of(const char *name, const char *setup_ns)
{
    run_ok("rm -rf r");

    struct builder *trace = build_open("r", 1, (struct build_options){0});

    build_thread(trace, 0, 0);
    build_rank_property(trace, "TPROF::EVENT_COST_NS", "200000");
    build_rank_property(trace, "TPROF::MOST_WORDS", "1000");
    build_rank_property(trace, "TPROF::SETUP_COST_NS", setup_ns);
    build_rank_property(trace, "TPROF::CONVERSION_COST_NS", "700000000");
    build_rank_property(trace, "TPROF::CONVERSION_COST_NS", "1000000000");
    build_enter(trace, 0, "main");
    for (uint64_t time = 0; time < 100; time++)
        build_call(trace, time, time + 1, name);
    build_leave(trace, 1000);
    build_close(trace);
    return report("info r");
}

Test(cost, has_the_recording_and_the_conversion_and_a_remedy_that_fits)
{
    json_t *info = info_on_calls_of("MPI_Isend", "0");
    const char *notes = json_dumps(value_at(info, "notes"), 0);

    cr_assert_float_eq(number_at(info, "recording_s"), 0.2, 1e-9);
    cr_assert_float_eq(number_at(info, "conversion_s"), 1, 1e-9);
    cr_assert_float_eq(number_at(info, "overhead_s"), 1.2, 1e-9);
    cr_assert_float_eq(number_at(info, "overhead"), 0.6, 1e-9);
    assert_contains(notes, "20.0% of the run");
    assert_contains(notes, "100 MPI calls, and MPI_Isend is the most frequent");
    assert_contains(notes, "--collect -mpi");
    assert_lacks(notes, "--filter");
    assert_contains(json_dumps(value_at(info_on_calls_of("small", "0"), "notes"), 0), "--filter");
    notes = json_dumps(value_at(info_on_calls_of("MPI_Isend", "300000000"), "notes"), 0);
    assert_contains(notes, "50.0% of the run");
    assert_contains(notes, "Most of that is for setting up");
    assert_lacks(notes, "MPI");
}

static double processor_seconds_of(const char *command)
{
    return number_in(run_ok("TIMEFORMAT='%%U %%S'; { time %s >out 2>&1; } 2>&1 | "
                            "awk '{ print $1 + $2 }'",
                            command));
}

/* Processor time does not grow when a run is held up. The bounds still allow for a noisy machine.
 */
Test(cost, of_many_mpi_calls_is_what_the_processor_time_grew_by)
{
    run_ok(BUILD_EXCHANGE);

    double plain = processor_seconds_of("./app 250000");
    double grown = processor_seconds_of("tracerun -o r ./app 250000") - plain;
    json_t *info = report("info r");
    double told = number_at(info, "overhead_s");

    cr_assert(told > 0.4 * grown && told < 4 * grown, "%g s, but it grew by %g s", told, grown);
    cr_assert_gt(number_at(info, "conversion_s"), 0.1 * grown);
}

Test(cost, a_run_far_beyond_its_size_has_the_figures_of_its_whole_time)
{
    run_ok(BUILD_EXCHANGE "tracerun --max-size 1M -c samples -o r ./app 300000 late");

    json_t *snapshot = report("snapshot r");

    cr_assert_lt(number_at(report("info r"), "detail_share"), 1);
    cr_assert(number_at(snapshot, "cpu_use") > 0 && number_at(snapshot, "cpu_use") <= 1);
    cr_assert_gt(number_at(find_row(snapshot, "hotspots", "name", "late_phase"), "self_s"), 0.1);
    cr_assert_eq(calls_of(report("summary r"), "MPI_Isend"), 300000);
}
