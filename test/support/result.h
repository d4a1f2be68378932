/* Checks the result of a traced run and reads tprof's reports on it. A `result` argument is one
 * shell word, so a pattern such as "tprof-app-*" will do. */
#ifndef TEST_SUPPORT_RESULT_H
#define TEST_SUPPORT_RESULT_H
#include "test/support/run.h"

#include <jansson.h>

/* OTF2's own reader must accept the archive, time must never fall on a location and every Enter
 * must have its Leave. If TPROF_TEST_CHECKER names a further checker, that must accept it too. */
void assert_valid(const char *result);
/* Checks the same of a run with gaps, whose messages and threads may lack their partners. */
void assert_valid_partial(const char *result);

/* Returns the JSON that `PROGRAM ARGUMENTS --format json` prints. It lives as long as the test. */
json_t *report_by(const char *program, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
#define report(...) report_by("tprof", __VA_ARGS__)

/* These return the value at a path such as "advice.0.kind". The test fails if the value is missing
 * or has another type, whereas jansson's own functions would give 0, false or NULL. */
json_t *value_at(const json_t *json, const char *path);
json_t *array_at(const json_t *json, const char *path);
size_t length_at(const json_t *json, const char *path);
const char *text_at(const json_t *json, const char *path);
double number_at(const json_t *json, const char *path);
bool flag_at(const json_t *json, const char *path);
/* Like array_at, but the array must not be empty. Use it where a search may rightly find no row. */
json_t *rows_at(const json_t *json, const char *path);

#define assert_number(row, key, expected)                                                          \
    cr_assert_eq(number_at(row, key), expected, "%s should be %.0f in %s", key,                    \
                 (double)(expected), json_dumps(row, 0))

/* Returns the row of `object[array]` whose `key` is the text `value`, or NULL. */
json_t *find_row(const json_t *object, const char *array, const char *key, const char *value);

/* Returns the calls of a function in `tprof summary`, or 0 if it has no row. */
long calls_of(const json_t *summary, const char *name);
/* Returns the calls in `tprof tree` at a path such as ".application/main/f", or 0 if it has no such
 * path. */
long calls_at(const json_t *tree, const char *path);

#endif
