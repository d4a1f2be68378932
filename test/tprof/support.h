/* Helpers and small known traces for the tests of the command tprof. */
#ifndef TEST_TPROF_SUPPORT_H
#define TEST_TPROF_SUPPORT_H
#include "common/base/alloc.h"
#include "test/support/result.h"
#include "test/tprof/builder.h"

#include <math.h>

/* This tprof is built with the sanitizers, which end it with status 99 when they find a fault. */
#define TPROF "\"$BUILD/test/tprof/sanitized\" "

/* Returns the JSON that the sanitized tprof prints for these arguments. */
#define ask(...) report_by(TPROF, __VA_ARGS__)

/* Starts an archive in the test's folder. */
struct builder *start_trace(const char *name, uint32_t ranks, struct build_options options);

#define assert_figure(json, path, expected)                                                        \
    cr_assert(fabs(number_at(json, path) - (expected)) <= 1e-9, "%s is %.12g, not %.12g", path,    \
              number_at(json, path), (double)(expected))
#define assert_unknown(json, path)                                                                 \
    cr_assert(json_is_null(value_at(json, path)), "%s is known", path)

/* Returns the row of `array` with that name, which must exist. */
json_t *row_named(const json_t *json, const char *array, const char *name);

/* Returns the seconds that a rank spends in one kind of wait, according to `tprof waits`. */
double waiting(const json_t *waits, const char *kind, uint32_t rank);

#define assert_waiting(waits, kind, rank, seconds)                                                 \
    cr_assert_float_eq(waiting(waits, kind, rank), seconds, 1e-9)

/* Writes a trace in which `main` calls `f` three deep and then `g`, while a second thread is in
 * `f`. A tick is a microsecond. */
void write_recursion(const char *name);
/* Writes a trace of 100 ms in which rank 0 is a late sender and rank 1 is late for an allreduce. */
void write_two_ranks(const char *name, struct build_options options);

#endif
