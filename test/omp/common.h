/* Helpers for the tests of OpenMP and threads. */
#ifndef TEST_OMP_COMMON_H
#define TEST_OMP_COMMON_H
#include "test/support/result.h"

#define PROGRAMS "$SRC/test/omp/programs"

/* Builds `source` of programs/ as ./plain, with a compiler and its flags. */
void build_plain(const char *compiler, const char *source);
/* Builds it as ./wrapped, through tprof's wrapper for that compiler. */
void build_wrapped(const char *compiler, const char *source);

/* Returns the figure that the program measured itself and wrote to the file `name`. */
double told(const char *name);

/* Returns the line of `source` that ends in the comment `mark`. */
int marked_line(const char *source, const char *mark);

/* Returns the one row of `object[array]` whose name matches a shell pattern. */
json_t *row_like(const json_t *object, const char *array, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Returns the sum of `key` over the rows of `tprof summary` whose names match a shell pattern. */
double sum_like(const json_t *summary, const char *pattern, const char *key);

/* Returns how many events of a type, such as THREAD_FORK, otf2-print lists. */
int count_events(const char *result, const char *type);

#define assert_within_tenth(actual, expected)                                                      \
    assert_close(#actual, actual, expected, 0.1 * (expected))
void assert_close(const char *what, double actual, double expected, double tolerance);

#endif
