#include "test/mpi/launch.h"

#include <stdlib.h>

void build_app(const char *mpi, const char *program)
{
    run_ok("mpicc.%s -g -w -pthread " PROGRAMS "/%s.c -o app", mpi, program);
}

const char *trace_app(const char *mpi, int ranks, const char *arguments)
{
    struct outcome outcome =
        run_expecting(0, "mpirun.%s -n %d tracerun -q -o result %s", mpi, ranks, arguments);

    cr_assert_str_empty(outcome.err, "%s prints:\n%s%s", arguments, outcome.out, outcome.err);
    return outcome.out;
}

long assert_matched(const char *result)
{
    assert_valid(result);
    return (long)number_in(
        run_ok("otf2-print %s/traces.otf2 | awk -f \"$SRC/test/mpi/matched.awk\"", result));
}

json_t *rank_call(const json_t *report, int rank, const char *name)
{
    json_t *row, *call = NULL;
    size_t i;

    json_array_foreach (array_at(report, "ranks"), i, row)
        if (number_at(row, "rank") == rank)
            call = find_row(row, "calls", "name", name);
    cr_assert_not_null(call, "rank %d has no %s", rank, name);
    return call;
}

const char *matrix_of(const char *result)
{
    return run_ok("tprof mpi --format csv --table matrix %s | tail -n +2 | tr -d '\\r' | tr , ' '",
                  result);
}
