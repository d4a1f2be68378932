/* Tests the memory that commands need for tables of very many rows. */
#include "test/tprof/support.h"

#include <stdio.h>

/* Returns how many more bytes the command needs at its peak for `many` than for `few`. */
static double growth(const char *command)
{
    double few = peak_bytes_of("tprof %s few", command);
    double many = peak_bytes_of("tprof %s many", command);

    return many - few;
}

static void write_phases(const char *name, uint64_t count)
{
    struct builder *trace = start_trace(name, 1, (struct build_options){0});

    build_thread(trace, 0, 0);
    for (uint64_t i = 0; i < count; i++) {
        char phase[32];

        snprintf(phase, sizeof phase, "phase:step %lu", i);
        build_call(trace, i, i + 1, phase);
    }
    build_close(trace);
}

/* A row kept as JSON values would take over 2,000 bytes. */
Test(large, a_function_takes_some_hundred_bytes)
{
    static const char *const COMMANDS[] = {"summary --by-thread --top 0", "summary --format csv",
                                           "summary --format json"};
    const uint64_t few = 1000, many = 50000;

    write_phases("few", few);
    write_phases("many", many);
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        double bytes = growth(COMMANDS[i]) / (double)(many - few);

        cr_assert_lt(bytes, 1000, "%s takes %.0f bytes for a function", COMMANDS[i], bytes);
    }
    cr_assert_eq(number_in(run_ok("grep -c '\"name\": \".*step' out")), many);
}

/* The page's first 60,000 functions take more, as it holds them. */
Test(large, the_page_takes_little_for_a_function_that_its_tables_leave_out)
{
    write_phases("few", 60000);
    write_phases("many", 120000);
    cr_assert_lt(growth("html -o -"), 60000 * 1500);
}

static void write_all_pairs(const char *name, uint32_t ranks)
{
    struct builder *trace = start_trace(name, ranks, (struct build_options){0});

    for (uint32_t rank = 0; rank < ranks; rank++) {
        build_thread(trace, rank, 0);
        for (uint32_t peer = 0; peer < ranks; peer++)
            build_send(trace, peer, peer + 1, (struct message){.peer = peer, .bytes = peer});
    }
    build_close(trace);
}

Test(large, a_pair_of_ranks_takes_less_than_300_bytes)
{
    write_all_pairs("few", 10);
    write_all_pairs("many", 400);
    cr_assert_lt(growth("mpi --format json"), 300 * 400 * 400);
    cr_assert_eq(number_in(run_ok("grep -c '\"from\": ' out")), 400 * 400);
}

static void write_leaves(const char *name, uint64_t depth)
{
    struct builder *trace = start_trace(name, 1, (struct build_options){0});
    uint64_t time = 0;

    build_thread(trace, 0, 0);
    for (uint64_t i = 0; i < depth; i++)
        build_enter(trace, time, "down");
    for (; time < 10000; time++) {
        char leaf[32];

        snprintf(leaf, sizeof leaf, "leaf%lu", time);
        build_call(trace, time, time + 1, leaf);
    }
    for (uint64_t i = 0; i < depth; i++)
        build_leave(trace, time);
    build_close(trace);
}

Test(large, a_call_path_takes_no_room_for_its_callers)
{
    write_leaves("few", 1);
    write_leaves("many", 500);
    cr_assert_lt(growth("tree"), 10000 * 500);
}
