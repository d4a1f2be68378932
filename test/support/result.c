#include "test/support/result.h"

#include "common/base/alloc.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void assert_checked(const char *result, const char *checker_options)
{
    const char *checker = getenv("TPROF_TEST_CHECKER");

    run_ok("otf2-print -Werror %s/traces.otf2 | awk -f \"$SRC/test/support/nesting.awk\"", result);
    if (checker != NULL)
        run_ok("\"$TPROF_TEST_CHECKER\" %s %s", checker_options, result);
}

void assert_valid(const char *result)
{
    assert_checked(result, "");
}

void assert_valid_partial(const char *result)
{
    assert_checked(result, "--partial");
}

json_t *report_by(const char *program, const char *words)
{
    static ARRAY(json_t *) kept;
    json_error_t error;
    json_t *parsed = json_loads(run_ok("%s %s --format json", program, words), 0, &error);

    cr_assert_not_null(parsed, "tprof %s prints no JSON: %s", words, error.text);
    return *ARRAY_ADD(kept) = parsed;
}

json_t *report(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *words = formatted(format, arguments);
    va_end(arguments);
    return report_by("tprof", words);
}

json_t *find_row(const json_t *object, const char *array, const char *key, const char *value)
{
    const json_t *rows = json_object_get(object, array);
    json_t *row;
    size_t i;

    cr_assert(json_is_array(rows), "there is no array \"%s\"", array);
    json_array_foreach (rows, i, row) {
        const char *text = json_string_value(json_object_get(row, key));

        if (text != NULL && strcmp(text, value) == 0)
            return row;
    }
    return NULL;
}

double number_at(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);

    cr_assert(json_is_number(value), "there is no number \"%s\"", key);
    return json_number_value(value);
}

long calls_of(const json_t *summary, const char *name)
{
    const json_t *row = find_row(summary, "functions", "name", name);

    return row != NULL ? (long)number_at(row, "calls") : 0;
}

static bool is_path(const json_t *steps, const char *path)
{
    const json_t *step;
    size_t i;

    json_array_foreach (steps, i, step) {
        size_t length = json_string_length(step);

        if ((i > 0 && *path++ != '/') || strncmp(path, json_string_value(step), length) != 0)
            return false;
        path += length;
    }
    return *path == '\0';
}

long calls_at(const json_t *tree, const char *path)
{
    const json_t *nodes = json_object_get(tree, "nodes"), *node;
    size_t i;

    cr_assert(json_is_array(nodes));
    json_array_foreach (nodes, i, node)
        if (is_path(json_object_get(node, "path"), path))
            return (long)number_at(node, "calls");
    return 0;
}
