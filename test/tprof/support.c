#include "test/tprof/support.h"

#include <string.h>

struct builder *start_trace(const char *name, uint32_t ranks, struct build_options options)
{
    enter_test_folder();
    return build_open(name, ranks, options);
}

json_t *row_named(const json_t *json, const char *array, const char *name)
{
    json_t *row = find_row(json, array, "name", name);

    cr_assert_not_null(row, "%s has no %s", array, name);
    return row;
}

double waiting(const json_t *waits, const char *kind, uint32_t rank)
{
    const json_t *row;
    double seconds = 0;
    size_t i;

    json_array_foreach (array_at(waits, "waits"), i, row)
        if (strcmp(text_at(row, "kind"), kind) == 0 && number_at(row, "rank") == rank)
            seconds += number_at(row, "time_s");
    return seconds;
}

void write_recursion(const char *name)
{
    struct builder *trace = start_trace(
        name, 1, (struct build_options){.ticks_per_second = 1000000, .without_mpi = true});

    build_thread(trace, 0, 0);
    build_enter_region(trace, 0, build_function(trace, "main", "app.c", 12));
    build_enter(trace, 100000, "f");
    build_enter(trace, 200000, "f");
    build_call(trace, 300000, 700000, "f");
    build_leave(trace, 900000);
    build_leave(trace, 1600000);
    build_call(trace, 1700000, 1700250, "g");
    build_leave(trace, 2000000);
    build_thread(trace, 0, 1);
    build_call(trace, 0, 400000, "f");
    build_close(trace);
}

void write_two_ranks(const char *name, struct build_options options)
{
    struct builder *trace = start_trace(name, 2, options);
    uint64_t ms = options.ticks_per_second > 0 ? options.ticks_per_second / 1000 : 1;

    build_thread(trace, 0, 0);
    build_call(trace, 0, 40 * ms, "a");
    build_send(trace, 40 * ms, 42 * ms, (struct message){.peer = 1, .bytes = 4096});
    build_call(trace, 42 * ms, 60 * ms, "b");
    build_collective(trace, 60 * ms, 100 * ms, OTF2_COLLECTIVE_OP_ALLREDUCE, WORLD, 0);
    build_thread(trace, 1, 0);
    build_call(trace, 0, 10 * ms, "a");
    build_site(trace, "src/app.c", 31);
    build_recv(trace, 10 * ms, 45 * ms, (struct message){.peer = 0, .bytes = 4096});
    build_call(trace, 45 * ms, 95 * ms, "b");
    build_collective(trace, 95 * ms, 100 * ms, OTF2_COLLECTIVE_OP_ALLREDUCE, WORLD, 0);
    build_close(trace);
}
