#include "test/tracecc/traced.h"

#include <string.h>

struct outcome record(const char *command)
{
    struct outcome outcome = run("rm -rf result; export TPROF_DIR=result; %s", command);

    cr_assert_eq(outcome.status, 0, "%s: %s", command, outcome.err);
    return outcome;
}

struct outcome trace(const char *command)
{
    struct outcome outcome = record(command);

    assert_valid("result");
    return outcome;
}

json_t *summary(void)
{
    return report("summary result");
}

json_t *tree(void)
{
    return report("tree result");
}

long calls_like(const json_t *summary, const char *part)
{
    const json_t *row;
    size_t i;
    long calls = 0;

    json_array_foreach (json_object_get(summary, "functions"), i, row)
        if (strstr(json_string_value(json_object_get(row, "name")), part) != NULL)
            calls += (long)number_at(row, "calls");
    return calls;
}
