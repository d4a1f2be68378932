/* Tests `tprof omp` on traces whose figures are known exactly. Times are milliseconds. */
#include "test/omp/common.h"
#include "test/support/random.h"
#include "test/tprof/builder.h"

#define PARALLEL "!$omp parallel @a.c:1"
#define NESTED "!$omp parallel @a.c:5"
#define CLOSING "!$omp implicit barrier @a.c:9"
#define assert_milliseconds(object, key, expected)                                                 \
    assert_close(key, number_at(object, key) * 1000, expected, 1e-6)

struct writer {
    struct builder *builder;
    OTF2_EvtWriter *events;
    OTF2_CommRef team;
    bool forks;
};

/* A rank's thread 0 makes the team that the others join. */
static struct writer start_thread(struct builder *builder, uint32_t rank, uint32_t thread,
                                  uint32_t team_size)
{
    static OTF2_CommRef team;
    OTF2_EvtWriter *events = build_thread(builder, rank, thread);

    if (thread == 0)
        team = build_team(builder, team_size);
    return (struct writer){builder, events, team, thread == 0};
}

static void begin_share(struct writer at, uint64_t time, const char *region)
{
    if (at.forks)
        OTF2_EvtWriter_ThreadFork(at.events, NULL, build_time(at.builder, time),
                                  OTF2_PARADIGM_OPENMP, 2);
    OTF2_EvtWriter_ThreadTeamBegin(at.events, NULL, build_time(at.builder, time), at.team);
    build_enter(at.builder, time, region);
}

static void end_share(struct writer at, uint64_t time)
{
    build_leave(at.builder, time);
    OTF2_EvtWriter_ThreadTeamEnd(at.events, NULL, build_time(at.builder, time), at.team);
    if (at.forks)
        OTF2_EvtWriter_ThreadJoin(at.events, NULL, build_time(at.builder, time),
                                  OTF2_PARADIGM_OPENMP);
}

static void write_share(struct writer at, uint64_t from, uint64_t done, uint64_t to,
                        const char *region)
{
    begin_share(at, from, region);
    build_call(at.builder, done, to, CLOSING);
    end_share(at, to);
}

/* Both ranks work alone until 10. Their regions end at 70 and 90, and their workers 20 earlier. */
static void write_two_ranks(bool foreign)
{
    struct builder *builder;

    enter_test_folder();
    builder = build_open("run", 2, (struct build_options){.foreign = foreign, .offset = 500});
    for (uint32_t rank = 0; rank < 2; rank++) {
        uint64_t end = 70 + 20 * rank;
        struct writer main = start_thread(builder, rank, 0, 2);

        build_enter(builder, 0, "main");
        write_share(main, 10, end, end, PARALLEL);
        build_collective(builder, end, 100, OTF2_COLLECTIVE_OP_ALLREDUCE, WORLD, UINT32_MAX);
        build_leave(builder, 100);
        write_share(start_thread(builder, rank, 1, 2), 10, end - 20, end, PARALLEL);
    }
    build_close(builder);
}

Test(omp_report, two_ranks_of_another_tool)
{
    json_t *omp, *region;

    write_two_ranks(true);
    omp = report("omp run");
    region = row_like(omp, "regions", PARALLEL);
    assert_milliseconds(omp, "imbalance_s", 10);
    assert_milliseconds(omp, "serial_s", 30);
    assert_milliseconds(omp, "serial_outside_mpi_s", 10);
    assert_milliseconds(region, "time_s", 70);
    assert_milliseconds(region, "gain_s", 10);
    cr_assert_eq(number_at(region, "calls"), 2);
    cr_assert_eq(number_at(region, "team_size"), 2);
    assert_contains(run_ok("tprof omp run"), PARALLEL);
    assert_contains(run_ok("tprof omp run --format csv"), "name,calls,time_s");
}

Test(omp_report, views)
{
    json_t *omp;

    write_two_ranks(false);
    omp = report("omp run --ranks 1");
    assert_milliseconds(omp, "serial_s", 20);
    assert_milliseconds(row_like(omp, "regions", PARALLEL), "time_s", 80);

    /* The teams began before this window, in which rank 0's worker waits 10 and rank 1's 5. */
    omp = report("omp run --from 0.060 --to 0.075");
    assert_milliseconds(omp, "imbalance_s", (10 + 5) / 2.0 / 2);
    assert_milliseconds(omp, "serial_s", 5 / 2.0);
    assert_milliseconds(row_like(omp, "regions", PARALLEL), "time_s", (10 + 15) / 2.0);
}

Test(omp_report, nested_regions_count_once)
{
    struct builder *builder;
    struct writer at;
    json_t *omp;

    enter_test_folder();
    builder = build_open("run", 1, (struct build_options){.without_mpi = true});
    at = start_thread(builder, 0, 0, 3);
    begin_share(at, 0, PARALLEL);
    write_share((struct writer){builder, at.events, build_team(builder, 1), true}, 0, 40, 50,
                NESTED);
    build_call(builder, 88, 90, CLOSING);
    end_share(at, 90);
    write_share(start_thread(builder, 0, 1, 3), 0, 58, 90, PARALLEL);
    write_share(start_thread(builder, 0, 2, 3), 0, 58, 90, PARALLEL);
    build_close(builder);

    omp = report("omp run");
    assert_milliseconds(omp, "imbalance_s", 22);
    /* Even the last thread spends 2 at the barrier. */
    assert_milliseconds(row_like(omp, "regions", PARALLEL), "gain_s", 20);
    assert_milliseconds(row_like(omp, "regions", NESTED), "imbalance_s", 10);
    cr_assert(json_is_true(json_object_get(row_like(omp, "regions", NESTED), "nested")));
}

/* The teams vary in size, and their threads wait at a barrier and for a critical section. */
Test(omp_report, random_schedules_agree_with_the_definition)
{
    enum {
        REGIONS = 200,
        THREADS = 5,
        PERIOD = 100,
        LENGTH = 80
    };
    double imbalance = 0, lock_wait = 0;
    uint32_t sizes[REGIONS];
    struct builder *builder;
    uint64_t seed = 7;
    json_t *omp;

    for (int i = 0; i < REGIONS; i++)
        sizes[i] = 1 + random_below(&seed, THREADS);
    enter_test_folder();
    builder = build_open("run", 1, (struct build_options){.without_mpi = true});
    for (uint32_t thread = 0; thread < THREADS; thread++) {
        struct writer at = start_thread(builder, 0, thread, THREADS);

        for (uint64_t i = 0, start = 0; i < REGIONS; i++, start += PERIOD) {
            uint64_t blocked = random_below(&seed, 20), waited = random_below(&seed, 50);

            if (thread >= sizes[i])
                continue;
            at.team = build_team(builder, sizes[i]);
            begin_share(at, start, PARALLEL);
            build_enter(builder, start, "!$omp critical @a.c:3");
            build_call(builder, start + blocked, start + 20, "guarded");
            build_leave(builder, start + 20);
            build_call(builder, start + LENGTH - waited, start + LENGTH, CLOSING);
            end_share(at, start + LENGTH);
            imbalance += (double)waited / sizes[i];
            lock_wait += (double)blocked;
        }
    }
    build_close(builder);

    omp = report("omp run");
    assert_milliseconds(omp, "imbalance_s", imbalance);
    assert_milliseconds(omp, "lock_wait_s", lock_wait);
    assert_milliseconds(omp, "serial_s", (REGIONS - 1) * (PERIOD - LENGTH));
    assert_milliseconds(row_like(omp, "regions", PARALLEL), "time_s", REGIONS * LENGTH);
}

Test(omp_report, nothing_is_measured_without_openmp)
{
    json_t *omp;

    run_ok("tracerun -o run true");
    omp = report("omp run");
    cr_assert(json_is_null(json_object_get(omp, "imbalance_s")));
    assert_contains(run_ok("tprof omp run"), "No OpenMP parallel region");
}
