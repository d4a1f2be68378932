#include "test/omp/common.h"

#include <fnmatch.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void build_plain(const char *compiler, const char *source)
{
    run_ok("%s -O2 -g -fopenmp " PROGRAMS "/%s -o plain", compiler, source);
}

void build_wrapped(const char *compiler, const char *source)
{
    run_ok("TPROF_CC='%s' TPROF_FC='%s' %s -O2 -g -fopenmp " PROGRAMS "/%s -o wrapped", compiler,
           compiler, strstr(source, ".f90") != NULL ? "tracefc" : "tracecc", source);
}

double told(const char *name)
{
    return number_in(run_ok("cat %s", name));
}

int marked_line(const char *source, const char *mark)
{
    return (int)number_in(run_ok("grep -nE '(//|!) %s$' " PROGRAMS "/%s", mark, source));
}

static bool matches(const json_t *row, const char *pattern)
{
    return fnmatch(pattern, text_at(row, "name"), 0) == 0;
}

json_t *row_like(const json_t *object, const char *array, const char *format, ...)
{
    json_t *row, *found = NULL;
    char pattern[200];
    va_list arguments;
    size_t index, count = 0;

    va_start(arguments, format);
    vsnprintf(pattern, sizeof pattern, format, arguments);
    va_end(arguments);
    json_array_foreach (array_at(object, array), index, row) {
        if (matches(row, pattern)) {
            found = row;
            count++;
        }
    }
    cr_assert_eq(count, 1, "%zu rows are like \"%s\" in %s", count, pattern,
                 json_dumps(json_object_get(object, array), JSON_INDENT(1)));
    return found;
}

double sum_like(const json_t *summary, const char *pattern, const char *key)
{
    const json_t *row;
    double sum = 0;
    size_t index;

    json_array_foreach (rows_at(summary, "functions"), index, row)
        sum += matches(row, pattern) ? number_at(row, key) : 0;
    return sum;
}

int count_events(const char *result, const char *type)
{
    return (int)number_in(run_ok(
        "otf2-print %s/traces.otf2 | awk '$1 == \"%s\" { n++ } END { print n + 0; exit !NR }'",
        result, type));
}

void assert_close(const char *what, double actual, double expected, double tolerance)
{
    cr_assert(fabs(actual - expected) <= tolerance, "%s is %g, not %g within %g", what, actual,
              expected, tolerance);
}
