/* Tests the one tree of samples and recorded calls, and the reports that use it. */
#include "test/samples/sampled.h"

#define BUILD_LAYERS "mpicc " FLAGS " " PROGRAMS "/layers.c -o layers"
#define WITH_PHASES "TPROF_CC=gcc tracecc --tprof-functions=none " FLAGS " "

/* Sums a key over the nodes of `merged` whose path ends in `end`. */
static double merged_sum(const json_t *tree, const char *end, const char *key)
{
    return sum_at(tree, "merged", end, key);
}

static double sampled_seconds(const json_t *summary, const char *name)
{
    const json_t *row = find_row(summary, "sampled", "name", name);

    return row != NULL ? number_at(row, "self_s") : 0;
}

/* What the processor did, which the machine's load does not change. */
static double running_seconds(const json_t *summary, const char *name)
{
    const json_t *row = find_row(summary, "sampled", "name", name);

    cr_assert_not_null(row, "%s was not sampled", name);
    return number_at(row, "self_s") - number_at(row, "starved_s") - number_at(row, "asleep_s");
}

static void assert_split_adds_up(const char *result, double life)
{
    const json_t *value, *split = value_at(report("snapshot %s", result), "time_split");
    const char *key;
    double sum = 0;

    json_object_foreach ((json_t *)split, key, value)
        sum += number_at(split, key);
    assert_near(sum, life, 1e-6);
}

static void assert_exports_have_samples(void)
{
    assert_contains(run_ok("tprof export --to folded -o - result"), ";main;step;meet;MPI_Barrier ");
    assert_lacks(run_ok("tprof export --to folded --stacks calls -o - result"), "main");
    run_ok("tprof export --to tau -o tau result");
    assert_contains(run_ok("cat tau/profile.1.0.0"), "\"[SAMPLE] extra\" ");
    assert_contains(run_ok("cat tau/profile.1.0.0"),
                    "\".application => [UNWIND] main => [UNWIND] step");
    /* The call paths have the time of the flat rows, but for rounding. */
    run_ok("awk -F'\"' '/SAMPLE. extra\"/ { split($3, n, \" \"); sum[$2 ~ /=>/] += n[3] }\n"
           "    END { exit !(sum[0] > 0 && (sum[0] - sum[1]) ^ 2 < 100) }' tau/profile.1.0.0");
    run_ok("for file in tau/*; do\n"
           "    test \"$(grep -c GROUP= $file)\" = \"$(head -1 $file | cut -d' ' -f1)\"\n"
           "done");
}

Test(samples_merged, calls_hang_below_the_frames_that_made_them)
{
    run_ok(BUILD_LAYERS "; mpirun -n 2 tracerun -q -o result ./layers still 150");

    const json_t *tree = report("tree result"), *summary = report("summary result");
    const json_t *root = function_row(summary, ".application");

    cr_assert_eq(merged_sum(tree, "/.application/main/step/meet/MPI_Barrier", "calls"), 300);
    assert_near(merged_sum(tree, "/MPI_Barrier", "exclusive_s"),
                of_function(summary, "MPI_Barrier", "exclusive_s"), 1e-9);
    /* No sample need fall into so short a call. */
    cr_assert_eq(merged_sum(tree, "/.application/main/output/fopen", "calls"), 2);
    cr_assert_eq(calls_at(tree, ".application/MPI_Barrier"), 300);
    assert_near(merged_sum(tree, "/.application", "inclusive_s"), number_at(root, "inclusive_s"),
                1e-6);
    cr_assert(json_is_null(value_at(tree, "merged.1.calls")));
    cr_assert(flag_at(tree, "merged.1.sampled"));
    assert_near(merged_sum(tree, "/step/common", "exclusive_s"), sampled_seconds(summary, "common"),
                1e-6);

    cr_assert_str_eq(text_at(summary, "sampled.0.name"), "common");
    assert_near(running_seconds(summary, "common"), 1.2, 0.4);
    assert_near(running_seconds(summary, "extra"), 0.3, 0.2);
    cr_assert_null(find_row(summary, "functions", "name", "common"));
    cr_assert_null(find_row(summary, "sampled", "name", "MPI_Barrier"));
    assert_contains(run_ok("tprof -s result | tr -s ' '"), " n/a n/a n/a [SAMPLE] common\n");
    cr_assert_str_eq(run_ok("mpirun -n 2 tprof -s result"), run_ok("tprof -s result"));
    assert_split_adds_up("result", number_at(root, "inclusive_s") / 2);
    assert_exports_have_samples();

    const json_t *waits = report("waits result");

    cr_assert_not_null(find_row(waits, "critical_path", "name", "extra"));
    cr_assert_str_eq(text_at(waits, "critical_path.0.name"), "common");
}

Test(samples_merged, a_summed_run_has_the_same_tree)
{
    run_ok(BUILD_LAYERS "; mpirun -n 2 tracerun -q --detail none -o result ./layers still 150");

    const json_t *tree = report("tree result"), *summary = report("summary result");

    cr_assert_eq(number_at(report("info result"), "detail_share"), 0);
    cr_assert_eq(merged_sum(tree, "/.application/main/step/meet/MPI_Barrier", "calls"), 300);
    cr_assert_eq(merged_sum(tree, "/.application/main/output/fopen", "calls"), 2);
    assert_near(running_seconds(summary, "common"), 1.2, 0.4);
    assert_split_adds_up("result", of_function(summary, ".application", "inclusive_s") / 2);
}

Test(samples_merged, threads_and_phases_have_their_frames)
{
    run_ok(WITH_PHASES "-fopenmp " PROGRAMS "/team.c -o team; tracerun -q -o result ./team");

    const json_t *summary = report("summary result");
    const char *folded = run_ok("tprof export --to folded --stacks merged -o - result |\n"
                                "    sed -E 's/@[^;]*//g; s/ [0-9]+$//'");

    assert_contains(
        folded, ".application;first;main;sweep;omp parallel sweep;sweep;omp loop sweep;relax\n");
    assert_contains(folded, "\nomp parallel sweep;sweep;omp loop sweep;relax\n");
    assert_contains(folded, ".application;second;main;alone\n");
    assert_contains(folded, ";omp task share;chore\n");
    assert_contains(folded, ";share;omp critical share;omp critical body share;guarded\n");
    assert_contains(folded, "\nbeside\n");
    assert_near(running_seconds(summary, "relax"), 0.6, 0.2);
    assert_near(running_seconds(summary, "beside"), 0.2, 0.1);
    cr_assert_eq(sampled_seconds(report("summary --phase second result"), "relax"), 0);
    assert_near(running_seconds(report("summary --phase second result"), "alone"), 0.3, 0.1);
}

Test(samples_merged, an_instrumented_function_stands_for_its_frame)
{
    run_ok(
        "OMPI_CC=gcc tracecc " FLAGS " " PROGRAMS "/layers.c -o layers\n"
        "printf 'SCOREP_REGION_NAMES_BEGIN EXCLUDE step common SCOREP_REGION_NAMES_END' >filter\n"
        "mpirun -n 2 tracerun -q --filter filter -o result ./layers still 50");

    const json_t *tree = report("tree result");

    cr_assert_eq(calls_at(tree, ".application/main/meet/MPI_Barrier"), 100);
    cr_assert_eq(merged_sum(tree, "/.application/main/step/meet/MPI_Barrier", "calls"), 100);
    cr_assert_eq(merged_sum(tree, "/.application/main", "calls"), 2);
    cr_assert_gt(merged_sum(tree, "/.application/main/step/common", "exclusive_s"), 0.2);
    cr_assert_null(find_row(report("summary result"), "sampled", "name", "extra"));
}

/* Each util.c has its own init, in another line, and half of its work is in a parallel region. */
static void assert_namesakes_apart(const char *compiler, const char *list, const char *key)
{
    run_ok("rm -rf result; mkdir -p 1 2; for n in 1 2; do\n"
           "{ seq $n | tr -dc '\\n'; cat " PROGRAMS "/namesake.c; } >$n/util.c\n"
           "%s -O2 -fopenmp -I\"$SRC\" -DTENTHS=$n -c $n/util.c -o $n.o; done\n"
           "%s -fopenmp 1.o 2.o -o namesakes; tracerun -q -o result ./namesakes",
           compiler, compiler);

    const json_t *hot = report("hotspots result"), *summary = report("summary result");

    assert_near(of_function(hot, "init (1/util.c)", "total_s"), 0.2, 0.05);
    assert_near(of_function(hot, "init (2/util.c)", "total_s"), 0.4, 0.05);
    cr_assert_gt(number_at(find_row(summary, list, "name", "init (2/util.c)"), key), 0.15);
    cr_assert_null(find_row(summary, "sampled", "name", "init"));
    cr_assert_eq(length_at(report("hotspots --source init result"), "sources"), 2);
}

Test(samples_merged, static_functions_of_one_name_stay_apart)
{
    assert_namesakes_apart("gcc -g", "sampled", "self_s");
    assert_namesakes_apart("gcc -g1", "sampled", "self_s");
    assert_namesakes_apart("clang -g", "sampled", "self_s");
    assert_namesakes_apart("TPROF_CC=gcc tracecc -g", "functions", "exclusive_s");
}

Test(samples_merged, a_phase_of_a_summed_run_has_only_its_own_samples)
{
    run_ok(WITH_PHASES PROGRAMS "/two_phases.c -o two; tracerun -q --detail none -o result ./two");

    const json_t *hot = report("hotspots --phase a result");

    cr_assert_null(find_row(hot, "functions", "name", "in_b"));
    assert_near(of_function(hot, "in_a", "self_s"),
                of_function(report("hotspots result"), "in_a", "self_s"), 1e-9);
}

#define LAMMPS(options, input)                                                                     \
    "tracerun -q " options " lmp -log none -screen none -in " PROGRAMS input

Test(samples_merged, diff_finds_the_neighbour_list_of_lammps)
{
    run_ok(
        LAMMPS("-o rare", "/lj.lammps -var ev 20") "; " LAMMPS("-o often", "/lj.lammps -var ev 1"));

    const json_t *diff = report("diff rare often");
    const char *name = text_at(diff, "sampled.0.name");
    /* The rare lists take so little time that one wait for a processor can outweigh it. */
    const json_t *rare = find_row(report("summary rare"), "sampled", "name", name);
    double starved = rare != NULL ? number_at(rare, "starved_s") : 0;

    assert_contains(name, "NPair");
    cr_assert_gt(number_at(diff, "sampled.0.after_s"),
                 3 * (number_at(diff, "sampled.0.before_s") - starved));
}

Test(samples_merged, the_advice_names_the_force_of_lammps)
{
    const json_t *snapshot, *advice;
    int tries = 0;

    run_alone();
    /* On a busy machine, advice on contention may come before it, or bar it. */
    do {
        run_ok("rm -rf result; mpirun -n 2 " LAMMPS("-o result", "/imbalanced.lammps"));
        snapshot = report("snapshot result");
        advice = find_row(snapshot, "advice", "command", "tprof waits");
    } while (advice == NULL && find_row(snapshot, "advice", "kind", "cpu_contention") != NULL &&
             ++tries < 5);
    assert_contains(text_at(report("waits result"), "causes.0.function"), "PairLJCut::compute");
    cr_assert_not_null(advice);
    assert_contains(text_at(advice, "function"), "PairLJCut::compute");
    assert_lacks(run_ok("tprof hotspots --top 0 --by function result"), "opal_progress");
    cr_assert_not_null(find_row(snapshot, "libraries", "name", "liblammps.so.0"));
}

Test(samples_merged, the_cause_is_found_where_the_ranks_take_turns)
{
    run_ok(BUILD_LAYERS "; mpirun -n 2 tracerun -q -o result ./layers turns 20");
    cr_assert_str_eq(text_at(report("waits result"), "causes.0.function"), "extra");
}

#define BUILD_RELAY "mpicc " FLAGS " " PROGRAMS "/relay.c -o relay"

static double critical_seconds(const json_t *waits, const char *name)
{
    const json_t *row = find_row(waits, "critical_path", "name", name);

    return row != NULL ? number_at(row, "time_s") : 0;
}

Test(samples_merged, the_critical_path_has_only_what_ran_on_it)
{
    static const char *const VIEWS[] = {"", "--ranks 1"};

    run_alone();

    double delay = number_in(run_ok(BUILD_RELAY "; mpirun -n 2 tracerun -q -o result ./relay"));

    for (size_t i = 0; i < sizeof VIEWS / sizeof *VIEWS; i++) {
        const json_t *waits = report("waits %s result", VIEWS[i]);

        assert_near(critical_seconds(waits, "first"), 0.65, 0.15 + delay);
        assert_near(critical_seconds(waits, "longest"), 1.25, 0.2 + delay);
        cr_assert_lt(critical_seconds(waits, "hidden"), 0.1 + delay / 3);
    }

    /* Spreading `first` saves half of its 0.6 s, and nothing of `second`. */
    const json_t *advice = find_row(report("snapshot result"), "advice", "function", "first");

    cr_assert_not_null(advice);
    assert_near(number_at(advice, "gain_s"), 0.3, 0.1 + delay / 2);
}

Test(samples_merged, a_wait_that_no_window_saw_has_its_function)
{
    run_ok(BUILD_RELAY "; mpirun -n 2 tracerun -q --detail none -o result ./relay");
    cr_assert_not_null(find_row(report("waits result"), "causes", "function", "longest"));
}

Test(samples_merged, a_rank_without_samples_is_not_taken_for_an_idle_one)
{
    run_ok(BUILD_RELAY "; mpirun -n 2 tracerun -q -o all ./relay\n"
                       "mpirun -n 2 tracerun -q -o result ./relay urgent");
    cr_assert_str_eq(text_at(report("waits result"), "causes.0.function"), ".application");
    cr_assert_eq(length_at(report("diff all result"), "sampled"), 0);
    cr_assert(json_is_null(value_at(report("snapshot result"), "time_split.asleep_s")));
    assert_contains(run_ok("tprof summary result"), "Rank 1 lacks samples");
}

Test(samples_merged, a_view_without_samples_is_not_taken_for_sleep)
{
    build("ratio");
    run_ok("tracerun -q --sample-rate 1 -o result ./ratio lines 1.3");
    cr_assert(json_is_null(
        value_at(report("snapshot --from 0.2 --to 0.201 result"), "time_split.asleep_s")));
}

Test(samples_merged, a_sampled_function_is_a_phase_if_it_lasts_long_enough)
{
    static const char *const DETAILS[] = {"all", "none"};

    run_ok(BUILD_RELAY "; " WITH_PHASES PROGRAMS "/two_phases.c -o two");
    for (size_t i = 0; i < sizeof DETAILS / sizeof *DETAILS; i++) {
        double delay = number_in(
            run_ok("rm -rf result short; mpirun -n 2 tracerun -q --detail %s -o result ./relay\n"
                   "tracerun -q --detail %s -o short ./two",
                   DETAILS[i], DETAILS[i]));
        const json_t *summary = report("summary --ranks 1 --phase longest result");

        cr_assert(flag_at(summary, "estimated"));
        assert_near(sampled_seconds(summary, "longest"), 1.2, 0.3 + delay);
        assert_near(of_function(summary, ".application", "inclusive_s"), 1.25, 0.3 + delay);
        assert_contains(run_expecting(2, "tprof summary --phase '[SAMPLE] in_a' short").err,
                        "too short");
    }
}
