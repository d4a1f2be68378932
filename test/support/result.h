/* Looking into a result from a test. `result` is one shell word, so "tprof-app-*" will do. */
#ifndef TEST_SUPPORT_RESULT_H
#define TEST_SUPPORT_RESULT_H
#include "test/support/run.h"

#include <jansson.h>

/* OTF2's own reader must accept the archive, time must never fall on a location and every Enter
 * must have its Leave. If TPROF_TEST_CHECKER names a further checker, that must accept it too. */
void assert_valid(const char *result);
/* The same for a run with gaps, whose messages and threads may lack their partners. */
void assert_valid_partial(const char *result);

/* The JSON that `tprof ARGUMENTS --format json` prints. It lives as long as the test. */
json_t *report(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* The same from another build of tprof. */
json_t *report_by(const char *program, const char *words);

/* The item of `object[array]` whose `key` is the text `value`, or NULL. */
json_t *find_row(const json_t *object, const char *array, const char *key, const char *value);
/* `object[key]`, which must be a number. */
double number_at(const json_t *object, const char *key);

/* From `tprof summary`: the calls of a function, 0 if it has no row. */
long calls_of(const json_t *summary, const char *name);
/* From `tprof tree`: the calls at a path such as ".application/main/f", 0 if there is none. */
long calls_at(const json_t *tree, const char *path);

#endif
