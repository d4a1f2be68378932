#include "test/tracecc/traced.h"

#include <string.h>

struct outcome record(const char *command)
{
    return run_expecting(0, "rm -rf result; export TPROF_DIR=result; %s", command);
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

    json_array_foreach (rows_at(summary, "functions"), i, row)
        if (strstr(text_at(row, "name"), part) != NULL)
            calls += (long)number_at(row, "calls");
    return calls;
}
