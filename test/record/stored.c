/* Tests that each version of the archive and of the spool can still be read in full. A
 * spool holds the raw records of a run until they are converted to an archive. The expected values
 * follow from programs/fixture.c. */
#include "common/format/process.h"
#include "test/record/toolchains.h"

#define FIXTURES "\"$SRC\"/test/record/fixtures"
#define COPY(name) "cp -r " FIXTURES "/" name " result && chmod -R u+w result"

#define STEPS 600
#define SUMMED_STEPS 1000000

static void assert_holds_the_run(int steps)
{
    const json_t *summary = report("summary result"), *row;
    const json_t *matrix = array_at(report("mpi result"), "matrix");
    const json_t *files = array_at(report("io result"), "files");
    const json_t *regions = array_at(report("omp result"), "regions");
    bool has_steps = false;
    size_t i;

    /* The program is not stored with the spool, so there its functions have no names. */
    json_array_foreach (array_at(summary, "functions"), i, row)
        has_steps |= number_at(row, "calls") == 2 * (steps + 4);
    cr_assert(has_steps);
    cr_assert_eq(calls_of(summary, "MPI_Iprobe"), 20);
    cr_assert_eq(json_array_size(matrix), 2);
    cr_assert_eq(number_at(json_array_get(matrix, 1), "bytes"), 32);
    cr_assert_eq(json_array_size(files), 2);
    cr_assert_eq(number_at(json_array_get(files, 1), "bytes_written"), 10);
    cr_assert_eq(number_at(json_array_get(regions, 0), "calls"), 2);
}

Test(stored, an_archive_of_format_1_is_read)
{
    run_ok(COPY("whole"));
    assert_valid("result");
    assert_holds_the_run(STEPS);
    cr_assert(is_complete(report("info result")));
    cr_assert_eq(calls_at(report("tree result"), ".application/main/talk/MPI_Send"), 2);
}

Test(stored, an_archive_of_format_2_is_read)
{
    run_ok(COPY("summed"));
    assert_valid_partial("result");
    assert_holds_the_run(SUMMED_STEPS);
    cr_assert(is_complete(report("info result")));
    cr_assert_lt(number_at(report("info result"), "events"), SUMMED_STEPS);
}

Test(stored, finish_fails_for_an_archive_that_lacks_a_file)
{
    run_ok(COPY("whole") " && tprof finish result && rm result/traces/0.evt");
    assert_contains(run_expecting(1, "tprof finish result").err, "is damaged");
}

static void assert_finishes_the_dead_run(int steps)
{
    run_ok("tprof finish result");
    assert_valid_partial("result");
    assert_holds_the_run(steps);
    cr_assert_str_eq(text_at(report("info result"), "ranks.1.state"), "died");
}

Test(stored, a_spool_of_version_1_is_finished)
{
    run_ok(COPY("dead"));
    assert_finishes_the_dead_run(STEPS);
}

Test(stored, a_spool_of_version_2_is_finished)
{
    run_ok(COPY("dead-2"));
    assert_finishes_the_dead_run(STEPS);
}

Test(stored, a_spool_of_version_3_is_finished)
{
    run_ok(COPY("dead-3"));
    assert_finishes_the_dead_run(SUMMED_STEPS);
    cr_assert_lt(number_at(report("info result"), "events"), SUMMED_STEPS);
}

#define FIRST_PROCESS "\"$(ls -d result/traces.spool/processes/* | head -n 1)\""

Test(stored, a_spool_of_a_later_version_is_refused_and_kept)
{
    run_ok(COPY("dead") " && printf '\\4' | dd of=" FIRST_PROCESS
                        "/process bs=1 seek=8 conv=notrunc status=none");

    struct outcome outcome = run_expecting(1, "tprof finish result");

    assert_contains(outcome.err, "a later release");
    run_ok("test -f " FIRST_PROCESS "/0.spool");
}

Test(stored, a_cut_spool_gives_a_marked_partial_result)
{
    run_ok(COPY("dead") " && truncate -s -1000 " FIRST_PROCESS "/0.spool && tprof finish result");
    assert_valid_partial("result");
    assert_contains(run_ok("tprof info result"), "the spool is damaged");
    cr_assert_eq(calls_of(report("summary result"), "MPI_Send"), 1, "the other rank is whole");
}

Test(stored, a_damaged_number_of_ranks_makes_no_ranks)
{
    run_ok(COPY("dead") " && printf '\\1\\1\\1\\0%%.0s' 1 2 3 4 5 | dd of=" FIRST_PROCESS
                        "/process bs=1 seek=%zu conv=notrunc status=none && tprof finish result",
           offsetof(struct spool_process, world_size));
    cr_assert_eq(number_at(report("info result"), "rank_count"), 2);
}

Test(stored, a_spool_without_headers_gives_one_line)
{
    run_ok(
        COPY("dead") " && for f in result/traces.spool/processes/*/process; do echo x >$f; done");

    struct outcome outcome = run_expecting(1, "tprof -s result");

    cr_assert_eq(count_of(outcome.err, "\n"), 1, "%s", outcome.err);
    assert_contains(outcome.err, "too damaged");
}
