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

json_t *report_by(const char *program, const char *format, ...)
{
    static ARRAY(json_t *) kept;
    json_error_t error;
    va_list arguments;

    va_start(arguments, format);
    const char *words = formatted(format, arguments);
    va_end(arguments);

    json_t *parsed = json_loads(run_ok("%s %s --format json", program, words), 0, &error);

    cr_assert_not_null(parsed, "tprof %s prints no JSON: %s", words, error.text);
    return *ARRAY_ADD(kept) = parsed;
}

json_t *value_at(const json_t *json, const char *path)
{
    char *copy = xstrdup(path), *rest;

    for (char *key = strtok_r(copy, ".", &rest); key != NULL; key = strtok_r(NULL, ".", &rest))
        json = json_is_array(json) ? json_array_get(json, (size_t)number_in(key))
                                   : json_object_get(json, key);
    free(copy);
    cr_assert_not_null(json, "there is no \"%s\"", path);
    return (json_t *)json;
}

json_t *array_at(const json_t *json, const char *path)
{
    json_t *value = value_at(json, path);

    cr_assert(json_is_array(value), "\"%s\" is no array", path);
    return value;
}

size_t length_at(const json_t *json, const char *path)
{
    return json_array_size(array_at(json, path));
}

const char *text_at(const json_t *json, const char *path)
{
    const json_t *value = value_at(json, path);

    cr_assert(json_is_string(value), "\"%s\" is no text", path);
    return json_string_value(value);
}

double number_at(const json_t *json, const char *path)
{
    const json_t *value = value_at(json, path);

    cr_assert(json_is_number(value), "\"%s\" is no number", path);
    return json_number_value(value);
}

bool flag_at(const json_t *json, const char *path)
{
    const json_t *value = value_at(json, path);

    cr_assert(json_is_boolean(value), "\"%s\" is neither true nor false", path);
    return json_is_true(value);
}

json_t *rows_at(const json_t *json, const char *path)
{
    cr_assert_gt(length_at(json, path), 0, "\"%s\" has no rows", path);
    return array_at(json, path);
}

json_t *find_row(const json_t *object, const char *array, const char *key, const char *value)
{
    const json_t *rows = rows_at(object, array);
    json_t *row;
    size_t i;

    json_array_foreach (rows, i, row) {
        const char *text = json_string_value(json_object_get(row, key));

        if (text != NULL && strcmp(text, value) == 0)
            return row;
    }
    return NULL;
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
    const json_t *nodes = rows_at(tree, "nodes"), *node;
    size_t i;

    json_array_foreach (nodes, i, node)
        if (is_path(rows_at(node, "path"), path))
            return (long)number_at(node, "calls");
    return 0;
}
