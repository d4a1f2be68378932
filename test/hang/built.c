/* The snapshot of large runs whose ranks stand where the test says. */
#include "common/format/names.h"
#include "common/format/standing.h"
#include "test/support/result.h"
#include "test/tprof/builder.h"

#include <stdio.h>

enum {
    RANKS = 512,
    ODD_RANK = 300
};

/* Each rank has stood in its call from 1 s to 10 s. */
static void add_rank(struct builder *builder, uint32_t rank, const char *call,
                     enum operation_kind kind, uint32_t peer, uint32_t tag)
{
    char operation[80], region[40];

    snprintf(operation, sizeof operation, "%d 0 0 %u %u %u", kind, peer, tag,
             kind == OPERATION_COLLECTIVE ? OTF2_COLLECTIVE_OP_BARRIER : UINT32_MAX);
    snprintf(region, sizeof region, "@%s", call);
    build_thread(builder, rank, 0);
    build_call(builder, 1000, 10000, call);
    build_rank_property(builder, PROPERTY_STATE, "died");
    build_rank_property(builder, PROPERTY_STANDING_COUNTED, "true");
    build_rank_property(builder, PROPERTY_STANDING_OPERATION, operation);
    build_thread_property(builder, PROPERTY_STANDING, "1 1000000 10000000 0 0");
    build_thread_property(builder, PROPERTY_STANDING_CALL, region);
}

static const char *places_of(const char *result)
{
    return run_ok("tprof snapshot %s | sed -n '/^Deadlock/,/^$/p'", result);
}

Test(hang_built, a_ring_of_512_takes_two_lines)
{
    enter_test_folder();

    struct builder *builder = build_open("ring", RANKS, (struct build_options){0});

    for (uint32_t rank = 0; rank < RANKS; rank++)
        add_rank(builder, rank, "MPI_Recv", OPERATION_RECEIVE, (rank + RANKS - 1) % RANKS, 4);
    build_close(builder);
    assert_contains(places_of("ring"), "stand\n"
                                       "  ranks 0-511: in MPI_Recv, since 1.00 s (for 9.00 s)\n"
                                       "      waiting for a message from rank-1 with tag 4 on ");
    cr_assert_eq(count_of(places_of("ring"), "\n"), 4);
    assert_contains(text_at(report("snapshot ring"), "advice.0.text"),
                    "cycle 0 -> 511 -> 510 -> 509 -> 508 -> ... -> 1 -> 0.");
}

Test(hang_built, the_odd_one_of_512_is_named)
{
    enter_test_folder();

    struct builder *builder = build_open("odd", RANKS, (struct build_options){0});

    for (uint32_t rank = 0; rank < RANKS; rank++)
        if (rank == ODD_RANK)
            add_rank(builder, rank, "MPI_Recv", OPERATION_RECEIVE, 7, 4);
        else
            add_rank(builder, rank, "MPI_Barrier", OPERATION_COLLECTIVE, UINT32_MAX, 0);
    build_close(builder);

    const char *places = places_of("odd");
    json_t *snapshot = report("snapshot --ranks 0-3 odd");

    assert_contains(places, "ranks 0-299,301-511: in MPI_Barrier");
    assert_contains(places, "waiting for rank 300 to join");
    assert_contains(places, "Rank 300 is the odd one out.");
    cr_assert_str_eq(text_at(snapshot, "hang.ranks"), "7,300");
    assert_number(snapshot, "advice.0.rank", ODD_RANK);
    assert_number(snapshot, "hang.since_s", 1);
    cr_assert_eq(length_at(snapshot, "standing"), RANKS);
}

/* Three ranks have been in one call until 10 s. Rank 1 has had `cpu_seconds`, and the others 9. */
static json_t *snapshot_of_stall(const char *call, const char *standing, const char *cpu_seconds)
{
    run_ok("rm -rf stall");

    struct builder *builder = build_open("stall", 3, (struct build_options){0});
    char operation[80];

    snprintf(operation, sizeof operation, "%d 0 0 %u 0 %u", OPERATION_COLLECTIVE, UINT32_MAX,
             OTF2_COLLECTIVE_OP_ALLTOALL);
    for (uint32_t rank = 0; rank < 3; rank++) {
        build_thread(builder, rank, 0);
        build_call(builder, 1000, 10000, call + 1);
        build_rank_property(builder, PROPERTY_STATE, "died");
        build_rank_property(builder, PROPERTY_CPU_SECONDS, rank == 1 ? cpu_seconds : "9");
        build_rank_property(builder, PROPERTY_STANDING_COUNTED, "true");
        build_rank_property(builder, PROPERTY_STANDING_REACHED, "0 0 1 0 1");
        build_rank_property(builder, PROPERTY_STANDING_OPERATION, operation);
        build_thread_property(builder, PROPERTY_STANDING, standing);
        build_thread_property(builder, PROPERTY_STANDING_CALL, call);
    }
    build_close(builder);
    return report("snapshot stall");
}

Test(hang_built, a_standstill_in_mpi_is_a_hang_and_names_the_stopped_rank)
{
    enter_test_folder();

    json_t *snapshot = snapshot_of_stall("@MPI_Alltoall", "1 6000000 10000000 0 0", "5.4");

    cr_assert_str_eq(text_at(snapshot, "advice.0.kind"), "hang");
    cr_assert_str_eq(text_at(snapshot, "hang.ranks"), "1");
    assert_number(snapshot, "hang.since_s", 6);
    assert_contains(text_at(snapshot, "advice.0.text"), "rank 1 seems to have used no processor");

    snapshot = snapshot_of_stall("@MPI_Alltoall", "1 6000000 10000000 0 0", "8.5");
    assert_contains(text_at(snapshot, "advice.0.text"), "may only be slow");
    cr_assert(json_is_null(value_at(snapshot, "advice.0.rank")));

    /* An earlier call took nearly as long. */
    snapshot = snapshot_of_stall("@MPI_Alltoall", "1 6000000 10000000 3000000 0", "5.4");
    cr_assert_str_eq(text_at(snapshot, "hang.verdict"), "none");
    snapshot = snapshot_of_stall("@MPI_Init", "1 1000000 10000000 0 0", "9");
    cr_assert_str_eq(text_at(snapshot, "hang.verdict"), "none");
}
