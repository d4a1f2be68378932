/* Runs real commands from a test, against the staged installation.
 *
 * A command is a bash script. It runs for at most two minutes in the test's own folder,
 * build/test/scratch/SUITE/TEST, which starts empty and is kept for a look afterwards. tprof's
 * commands are on PATH, $SRC is the source tree, $BUILD is the build tree, and Open MPI is set to
 * run any number of ranks, locally, as any user.
 *
 * The script's status is that of its first failing command, be it in a list, a loop, a pipeline or
 * a substitution. Bash still hides a failure in these places, so write them as shown:
 *
 *     a && b; c       a; b; c
 *     ! a             expect_status 1 a
 *     a & wait        a & wait $!
 *     sh -c 'a; b'    sh -ec 'a; b'
 */
#ifndef TEST_SUPPORT_RUN_H
#define TEST_SUPPORT_RUN_H
#include <criterion/criterion.h>
#include <stdarg.h>
#include <stdbool.h>

/* All strings that this module returns live as long as the test. */
struct outcome {
    int status; /* as a shell gives it: 128 + N for signal N, 124 for a time-out */
    const char *out, *err;
};

/* The status of a program that SIGKILL has ended. */
#define KILLED 137

/* Runs a command that must succeed, and returns its standard output. */
const char *run_ok(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Runs a command that must end with `status`. If that is a failure, prepare for the command in an
 * earlier call, so that no other command can supply the status. */
struct outcome run_expecting(int status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Runs a command that may rightly end in several ways. The caller must check the status. */
struct outcome run(const char *format, ...)
    __attribute__((format(printf, 1, 2), warn_unused_result));

/* Both commands must end with `status` and print the same. Returns the traced one's outcome. */
struct outcome assert_same_run_expecting(int status, const char *plain, const char *traced);
/* Both commands must succeed and print the same. Returns the traced one's outcome. */
struct outcome assert_same_run(const char *plain, const char *traced);

/* From now until this test ends, the suites that run beside it start no command. It is for a test
 * whose programs need processors of their own. */
void run_alone(void);

/* Makes the test's folder the current one. Running a command or writing a text does so too. */
void enter_test_folder(void);
void write_text(const char *path, const char *text);

const char *formatted(const char *format, va_list arguments);

/* Returns how often `part` occurs in `text`. */
int count_of(const char *text, const char *part);
/* Returns the number with which `text` must begin. */
double number_in(const char *text);

/* Runs a program, which must succeed, with its output in ./out. Returns its peak memory. */
double peak_bytes_of(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Traces a program into a new ./result. Returns the instructions that it took within `function`. */
double instructions_in(const char *function, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        const char *searched = (text);                                                             \
        cr_assert(count_of(searched, part) > 0, "\"%s\" is missing from:\n%s", part, searched);    \
    } while (0)

/* An empty text lacks everything and proves nothing, so it fails too. */
#define assert_lacks(text, part)                                                                   \
    do {                                                                                           \
        const char *searched = (text);                                                             \
        cr_assert_str_not_empty(searched, "there is no text to search for \"%s\"", part);          \
        cr_assert(count_of(searched, part) == 0, "\"%s\" should not be in:\n%s", part, searched);  \
    } while (0)

#endif
