/* Helpers for the tests of samples and counters. */
#ifndef TEST_SAMPLES_SAMPLED_H
#define TEST_SAMPLES_SAMPLED_H
#include "common/base/text.h"
#include "test/support/result.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define PROGRAMS "\"$SRC/test/samples/programs\""
#define FLAGS "-O2 -g -D_GNU_SOURCE -fomit-frame-pointer -pthread"
#define SAMPLED "tracerun -q -c samples -o result "

#define assert_near(value, expected, tolerance)                                                    \
    cr_assert(fabs((value) - (expected)) <= (tolerance), "%s is %g, not %g", #value,               \
              (double)(value), (double)(expected))

static inline void build(const char *name)
{
    run_ok("gcc " FLAGS " " PROGRAMS "/%s.c -o %s", name, name);
}

static inline json_t *function_row(const json_t *report, const char *name)
{
    json_t *row = find_row(report, "functions", "name", name);

    cr_assert_not_null(row, "%s has no row", name);
    return row;
}

static inline double of_function(const json_t *report, const char *name, const char *key)
{
    return number_at(function_row(report, name), key);
}

/* A script's top level has its file in its name if a sample happens to hit an import's. */
static inline const char *steady_name(const char *name)
{
    return starts_with(name, "<module> (") ? "<module>" : name;
}

/* Sums a key over those nodes of a tree whose path, joined by slashes, ends in `end`. */
static inline double sum_at(const json_t *tree, const char *array, const char *end, const char *key)
{
    const json_t *node, *name;
    double sum = 0;
    size_t i, k;

    json_array_foreach (array_at(tree, array), i, node) {
        char *path = NULL;
        size_t length = 0;
        FILE *joined = open_memstream(&path, &length);

        json_array_foreach (array_at(node, "path"), k, name)
            fprintf(joined, "/%s", steady_name(json_string_value(name)));
        fclose(joined);
        if (length >= strlen(end) && strcmp(path + length - strlen(end), end) == 0)
            sum += number_at(node, key);
        free(path);
    }
    return sum;
}

static inline double time_at(const json_t *tree, const char *end)
{
    return sum_at(tree, "nodes", end, "total_s");
}

static inline void assert_samples_valid(const char *result)
{
    run_ok("otf2-print -Werror %s/samples.otf2 | grep -c ^CALLING_CONTEXT_SAMPLE", result);
    if (getenv("TPROF_TEST_CHECKER") != NULL)
        run_ok("\"$TPROF_TEST_CHECKER\" %s/samples.otf2", result);
}

#endif
