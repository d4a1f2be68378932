#include "test/launch/ring.h"

void build_ring(const char *mpi)
{
    run_ok("mpicc.%s \"$SRC/test/launch/programs/ring.c\" -o ring", mpi);
}

static void assert_text_or_null(const json_t *json, const char *path, const char *expected)
{
    if (expected != NULL)
        cr_assert_str_eq(text_at(json, path), expected);
    else
        cr_assert(json_is_null(value_at(json, path)), "%s is %s", path, text_at(json, path));
}

json_t *assert_ring(const char *result, int ranks, const char *launcher, const char *job)
{
    const char *found = run_ok("ls -d %s", result);

    cr_assert_eq(count_of(found, "\n"), 1, "there is more than one result:\n%s", found);

    json_t *info = report("info %s", result), *mpi = report("mpi %s", result), *row;
    size_t i;

    assert_number(info, "rank_count", ranks);
    cr_assert_eq(length_at(info, "missing_ranks"), 0);
    assert_text_or_null(info, "setup.launcher", launcher);
    assert_text_or_null(info, "job_id", job);
    cr_assert_eq(length_at(mpi, "matrix"), (size_t)ranks);
    json_array_foreach (array_at(mpi, "matrix"), i, row)
        assert_number(row, "messages", 10);
    assert_lacks(run_ok("ls %s", result), "spool");
    return info;
}
