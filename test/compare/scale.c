/* Tests tprof scale on known traces. */
#include "common/format/names.h"
#include "test/compare/traces.h"
#include "test/support/random.h"

#include <stdio.h>

static const char *const PARTS[] = {"mpi_s", "openmp_s",   "serial_s",
                                    "io_s",  "start_up_s", "computing_s"};

static void write_study(void)
{
    write_hybrid("one", (struct hybrid_run){1, 1, .init = 20, .prepare = 100, .kernel = 880});
    write_hybrid("two", (struct hybrid_run){2, 1, .init = 20, .prepare = 50, .kernel = 440,
                                            .exchange = 115});
    write_hybrid("four", (struct hybrid_run){2, 2, .init = 30, .prepare = 50, .kernel = 230,
                                             .imbalance = 20, .exchange = 70});
}

Test(scale, splits_the_loss_of_runs_in_any_order)
{
    write_study();

    const json_t *scale = ask("scale four one two"), *loss = value_at(scale, "losses.2");

    assert_figure(scale, "runs.0.speedup", 1);
    assert_figure(scale, "runs.1.efficiency", 0.8);
    assert_figure(scale, "runs.2.ranks", 2);
    assert_figure(scale, "runs.2.threads", 2);
    assert_figure(scale, "runs.2.elapsed_s", 0.4);
    assert_figure(scale, "runs.2.speedup", 2.5);
    assert_figure(scale, "runs.2.efficiency", 0.625);
    assert_figure(loss, "loss_s", 0.15);
    assert_figure(loss, "mpi_s", 0.07);
    assert_figure(loss, "openmp_s", 0.01);
    assert_figure(loss, "serial_s", 0.025);
    assert_figure(loss, "start_up_s", 0.025);
    assert_figure(loss, "computing_s", 0.02);
    cr_assert_str_eq(text_at(scale, "functions.0.name"), "MPI_Allreduce");
    cr_assert_str_eq(text_at(scale, "functions.1.name"), "kernel");
    assert_figure(scale, "functions.1.loss_s", 0.03);
    assert_figure(scale, "functions.1.time_s.0", 0.88);
    assert_figure(scale, "functions.1.time_s.2", 0.25);
    cr_assert_str_eq(run_ok(TPROF "scale one two four"), run_ok(TPROF "scale two four one"));
    assert_contains(run_ok(TPROF "scale one two --table functions"),
                    "name,time_1x1_s,time_2x1_s,loss_s,sampled,throttled\n"
                    "MPI_Allreduce,0.0,0.115,0.115,");
}

Test(scale, takes_a_phase)
{
    write_study();

    const json_t *scale = ask("scale --phase solve one four");

    assert_figure(scale, "runs.1.speedup", 880.0 / 320);
    assert_figure(scale, "losses.1.mpi_s", 0.07);
    assert_figure(scale, "losses.1.serial_s", 0);
    assert_figure(scale, "losses.1.start_up_s", 0);
}

Test(scale, weak_scaling_expects_a_constant_time)
{
    write_hybrid("one", (struct hybrid_run){1, 1, .kernel = 100});
    write_hybrid("four", (struct hybrid_run){4, 1, .kernel = 105, .exchange = 20, .foreign = true});

    const json_t *scale = ask("scale --weak one four");

    assert_figure(scale, "runs.1.efficiency", 0.8);
    assert_figure(scale, "runs.1.speedup", 3.2);
    assert_figure(scale, "losses.1.mpi_s", 0.02);
    assert_figure(scale, "losses.1.computing_s", 0.005);
    assert_unknown(scale, "losses.1.io_s");
    assert_figure(row_named(scale, "functions", "kernel"), "loss_s", 0.005);
}

Test(scale, compares_layouts_with_equal_cores)
{
    write_hybrid("ranks", (struct hybrid_run){2, 1, .prepare = 20, .kernel = 100, .exchange = 5});
    write_hybrid("threads", (struct hybrid_run){1, 2, .prepare = 40, .kernel = 100});

    const json_t *scale = ask("scale ranks threads");

    assert_figure(scale, "runs.0.threads", 2);
    assert_figure(scale, "runs.1.speedup", 140.0 / 125);
    assert_figure(scale, "losses.1.serial_s", -0.02);
    assert_figure(scale, "losses.1.mpi_s", 0.005);
    assert_figure(scale, "losses.1.computing_s", 0);
}

Test(scale, what_one_rank_does_while_the_others_wait_is_serial_work)
{
    write_hybrid("one", (struct hybrid_run){1, 1, .input = 100, .kernel = 400});
    write_hybrid("four", (struct hybrid_run){4, 1, .input = 100, .kernel = 100, .exchange = 10});

    const json_t *scale = ask("scale one four"), *input = row_named(scale, "functions", "input");

    assert_figure(scale, "losses.1.serial_s", 0.075);
    assert_figure(scale, "losses.1.mpi_s", 0.01);
    assert_figure(input, "time_s.1", 0.1);
    assert_figure(input, "loss_s", 0.075);
    cr_assert_str_eq(text_at(scale, "functions.0.name"), "input");
}

static void write_coupled(const char *name, uint32_t ranks)
{
    struct builder *trace = start_trace(name, ranks, (struct build_options){.foreign = true});
    uint64_t end = 200 / ranks;

    for (uint32_t rank = 0; rank < ranks; rank++) {
        build_thread(trace, rank, 0);
        if (rank == 0)
            build_call(trace, 0, 100, "air");
        if (rank == ranks - 1)
            build_call(trace, end - 100, end, "sea");
        build_collective(trace, end, end + 10, OTF2_COLLECTIVE_OP_ALLREDUCE, WORLD, 0);
    }
    build_close(trace);
}

Test(scale, functions_that_run_side_by_side_lose_nothing)
{
    write_coupled("one", 1);
    write_coupled("two", 2);

    const json_t *scale = ask("scale one two");

    assert_figure(row_named(scale, "functions", "air"), "loss_s", 0);
    assert_figure(row_named(scale, "functions", "sea"), "loss_s", 0);
    assert_unknown(scale, "losses.1.openmp_s");
    assert_figure(scale, "losses.1.computing_s", 0);
}

Test(scale, what_every_rank_repeats_is_serial_work_unless_it_is_the_bulk)
{
    write_hybrid("one", (struct hybrid_run){1, 1, .prepare = 100, .kernel = 400});
    write_hybrid("four", (struct hybrid_run){4, 1, .prepare = 100, .kernel = 120});
    write_hybrid("stuck", (struct hybrid_run){4, 1, .prepare = 25, .kernel = 400});

    const json_t *scale = ask("scale one four");

    assert_figure(scale, "losses.1.serial_s", 0.075);
    assert_figure(scale, "losses.1.computing_s", 0.02);
    cr_assert_str_eq(text_at(scale, "functions.0.name"), "prepare");
    assert_figure(ask("scale one stuck"), "losses.1.computing_s", 0.3);
}

Test(scale, a_phase_without_regions_keeps_the_threads_of_its_run)
{
    write_hybrid("one", (struct hybrid_run){1, 1, .prepare = 100, .kernel = 400});
    write_hybrid("four", (struct hybrid_run){1, 4, .prepare = 100, .kernel = 100});

    const json_t *scale = ask("scale --phase prepare one four");

    assert_figure(scale, "runs.1.efficiency", 0.25);
    assert_figure(scale, "losses.1.serial_s", 0.075);
}

Test(scale, averages_repeats_and_leaves_out_a_run_that_died)
{
    write_hybrid("one", (struct hybrid_run){1, 1, .kernel = 200});
    write_hybrid("two-a", (struct hybrid_run){2, 1, .kernel = 120});
    write_hybrid("two-b", (struct hybrid_run){2, 1, .kernel = 130});
    write_hybrid("two-c", (struct hybrid_run){2, 1, .kernel = 5, .died = true});
    write_hybrid("zz", (struct hybrid_run){4, 1, .kernel = 5, .died = true});

    const json_t *scale = ask("scale zz two-* one");
    const char *text = run_ok(TPROF "scale zz two-* one");

    cr_assert_eq(length_at(scale, "runs"), 3);
    cr_assert_eq(length_at(scale, "runs.1.results"), 2);
    assert_figure(scale, "runs.1.efficiency", 0.8);
    assert_figure(scale, "runs.1.deviation_s", 0.005 * M_SQRT2);
    assert_unknown(scale, "runs.2.speedup");
    assert_figure(scale, "functions.0.loss_s", 0.025);
    cr_assert_not(flag_at(scale, "complete"));
    assert_contains(text, "two-c is incomplete, so it is left out");
    assert_contains(text, "zz is incomplete, so it has no speed-up");
    assert_unknown(ask("scale zz two-c"), "runs.0.speedup");
}

Test(scale, warns_of_more_threads_than_processors)
{
    write_hybrid("one", (struct hybrid_run){1, 1, .kernel = 100, .cpus = "0"});
    write_hybrid("two", (struct hybrid_run){1, 2, .kernel = 100, .cpus = "0"});

    const json_t *scale = ask("scale one two");

    cr_assert_not(flag_at(scale, "runs.0.held_up"));
    cr_assert(flag_at(scale, "runs.1.held_up"));
    assert_contains(text_at(scale, "notes.0"), "in two, 2 working threads shared 1 processor");
}

Test(scale, what_was_not_recorded_is_not_blamed_on_computing)
{
    write_hybrid("one", (struct hybrid_run){1, 1, .kernel = 100});
    write_hybrid("openmp",
                 (struct hybrid_run){2, 1, .kernel = 80, .lack = PROPERTY_OPENMP_MISSING});
    write_hybrid("paused",
                 (struct hybrid_run){4, 1, .kernel = 50, .lack = PROPERTY_PAUSED_SECONDS});

    const json_t *scale = ask("scale one openmp paused");

    assert_figure(scale, "losses.1.loss_s", 0.03);
    assert_unknown(scale, "losses.1.openmp_s");
    assert_unknown(scale, "losses.1.computing_s");
    assert_unknown(scale, "losses.2.serial_s");
    assert_unknown(scale, "losses.2.computing_s");
    assert_contains(run_ok(TPROF "scale one openmp"), "because OpenMP was not recorded");
}

Test(scale, the_parts_of_random_runs_add_up_to_their_loss)
{
    uint64_t seed = 5;
    const json_t *loss;
    size_t index;

    for (uint32_t i = 0; i < 12; i++) {
        struct hybrid_run run = {1 + i / 3, 1 + i % 3, .kernel = 1 + random_below(&seed, 300)};
        char name[16];

        run.init = random_below(&seed, 50);
        run.input = random_below(&seed, 50);
        run.prepare = random_below(&seed, 50);
        run.imbalance = random_below(&seed, 50);
        run.exchange = random_below(&seed, 50);
        sprintf(name, "r%u", i);
        write_hybrid(name, run);
    }

    const json_t *scale = ask("scale r*");

    cr_assert_eq(length_at(scale, "losses"), 12);
    json_array_foreach (array_at(scale, "losses"), index, loss) {
        double sum = number_at(loss, "ideal_s");

        for (size_t part = 0; part < COUNT_OF(PARTS); part++)
            sum += json_number_value(value_at(loss, PARTS[part]));
        assert_figure(json_array_get(array_at(scale, "runs"), index), "elapsed_s", sum);
    }
}

Test(scale, names_what_is_wrong_with_a_call)
{
    write_hybrid("one", (struct hybrid_run){1, 1, .kernel = 100});
    assert_contains(run_expecting(2, TPROF "scale one").err, "two results or more");
    assert_contains(run_expecting(1, TPROF "scale one missing").err, "missing");
    assert_contains(run_ok(TPROF "scale one one"), "All runs have the layout 1x1");
}

Test(scale, a_failed_run_is_no_base_unless_all_end_alike)
{
    write_hybrid("bad", (struct hybrid_run){1, 1, .kernel = 10, .status = "1"});
    write_hybrid("bad2", (struct hybrid_run){2, 1, .kernel = 5, .status = "1"});
    write_hybrid("two", (struct hybrid_run){2, 1, .kernel = 100});
    write_hybrid("four", (struct hybrid_run){4, 1, .kernel = 50});

    const json_t *scale = ask("scale bad two four");

    assert_unknown(scale, "runs.0.speedup");
    assert_figure(scale, "runs.2.speedup", 2);
    assert_contains(run_ok(TPROF "scale bad two four"), "bad has failed with exit status 1");
    assert_figure(ask("scale bad bad2"), "runs.1.speedup", 2);
}
