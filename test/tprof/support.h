/* What the tests of tprof share. */
#ifndef TEST_TPROF_SUPPORT_H
#define TEST_TPROF_SUPPORT_H
#include "common/base/alloc.h"
#include "test/support/result.h"
#include "test/tprof/builder.h"

#include <math.h>

/* tprof as built with the sanitizers, which end it with status 99. */
#define TPROF "\"$BUILD/test/tprof/sanitized\" "

/* The JSON that it prints for these arguments. */
json_t *ask(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Starts an archive in the test's folder. */
struct builder *start_trace(const char *name, uint32_t ranks, struct build_options options);

/* The value at a path such as "advice.0.kind", which must exist. */
json_t *value_at(const json_t *json, const char *path);
const char *text_at(const json_t *json, const char *path);
/* Its number; NAN for null. */
double figure_at(const json_t *json, const char *path);

#define assert_figure(json, path, expected)                                                        \
    cr_assert(fabs(figure_at(json, path) - (expected)) <= 1e-9, "%s is %.12g, not %.12g", path,    \
              figure_at(json, path), (double)(expected))
#define assert_unknown(json, path)                                                                 \
    cr_assert(json_is_null(value_at(json, path)), "%s is known", path)

/* The row of `array` with that name, which must exist. */
json_t *row_named(const json_t *json, const char *array, const char *name);

/* From tprof waits: the seconds that a rank waits in that way. */
double waiting(const json_t *waits, const char *kind, uint32_t rank);

/* One thread whose `main` calls `f` three deep and then `g`, and another in `f`; in microseconds.
 */
void write_recursion(const char *name);
/* Two ranks for 100 ms: one is a late sender, and the other late for an allreduce. */
void write_two_ranks(const char *name, struct build_options options);

#endif
