/* Running real commands from a test, against the staged installation. */
#ifndef TEST_SUPPORT_RUN_H
#define TEST_SUPPORT_RUN_H
#include <criterion/criterion.h>
#include <stdarg.h>
#include <stdbool.h>

/* The strings here and below live as long as the test. */
struct outcome {
    int status; /* as a shell gives it: 128 + N for signal N, 124 for a time-out */
    const char *out, *err;
};

/* Runs a bash command, with pipefail, for at most two minutes in this test's own folder,
 * build/test/scratch/SUITE/TEST, which starts empty and is kept for a look afterwards.
 * tprof's commands are on PATH, $SRC is the source tree, $BUILD the build tree, and Open MPI is
 * set to run any number of ranks, locally, as any user. */
struct outcome run(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Like run, but the command must succeed. Returns its standard output. */
const char *run_ok(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Makes the test's folder the current one. run does so itself. */
void enter_test_folder(void);
void write_text(const char *path, const char *text);

const char *formatted(const char *format, va_list arguments);

/* How often `part` occurs in `text`. */
int count_of(const char *text, const char *part);

#define assert_contains(text, part)                                                                \
    cr_assert(count_of(text, part) > 0, "\"%s\" is missing from:\n%s", part, text)
#define assert_lacks(text, part)                                                                   \
    cr_assert(count_of(text, part) == 0, "\"%s\" should not be in:\n%s", part, text)

/* The traced command must give the plain one's output and status. Returns the traced outcome. */
struct outcome assert_same_run(const char *plain, const char *traced);

#endif
