#include "test/support/run.h"

#include "common/base/alloc.h"
#include "common/base/files.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define TIMED_OUT 124

static ARRAY(char *) kept;
static bool is_alone;

static const char *keep(char *text)
{
    return *ARRAY_ADD(kept) = text;
}

static void set_environment(void)
{
    static const char *const variables[][2] = {
        {"SRC", TEST_SOURCE_DIR},
        {"BUILD", TEST_BUILD_DIR},
        {"LC_ALL", "C"},
        {"OMPI_ALLOW_RUN_AS_ROOT", "1"},
        {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
        {"OMPI_MCA_rmaps_base_oversubscribe", "1"},
        {"OMPI_MCA_hwloc_base_binding_policy", "none"},
        {"OMPI_MCA_mpi_yield_when_idle", "1"},
        {"OMPI_MCA_pml", "ob1"},
        {"OMPI_MCA_btl", "self,vader"},
        {"OMPI_MCA_oob_tcp_if_include", "lo"},
        {"UCX_TLS", "self,sm"},
        /* Or each launcher and rank would load PoCL and LLVM to look for devices. */
        {"HWLOC_COMPONENTS", "-opencl,-gl"},
    };
    /* Commands must not inherit the suite's own settings, the user's result folder, or the
     * variables that would tie a test's make to the make that runs the tests. */
    static const char *const removed[] = {"BXFI_MAP", "ASAN_OPTIONS", "MAKEFLAGS", "MAKELEVEL",
                                          "TPROF_DIR"};

    for (size_t i = 0; i < COUNT_OF(variables); i++)
        setenv(variables[i][0], variables[i][1], 1);
    for (size_t i = 0; i < COUNT_OF(removed); i++)
        unsetenv(removed[i]);
    setenv("PATH", keep(xasprintf("%s:%s", TEST_BIN_DIR, getenv("PATH"))), 1);
}

static void descend(const char *name)
{
    mkdir(name, 0777);
    cr_assert_eq(chdir(name), 0, "cannot enter %s", name);
}

void enter_test_folder(void)
{
    static bool entered;

    if (entered)
        return;
    entered = true;
    descend(TEST_BUILD_DIR "/test/scratch");
    descend(criterion_current_suite->name);
    cr_assert(remove_tree(criterion_current_test->name));
    descend(criterion_current_test->name);
    set_environment();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

static int lock_file(const char *name, int how)
{
    int fd = open(keep(xasprintf(TEST_BUILD_DIR "/test/scratch/%s", name)),
                  O_RDWR | O_CREAT | O_CLOEXEC, 0666);

    cr_assert(fd >= 0 && flock(fd, how) == 0, "cannot lock %s", name);
    return fd;
}

/* All pass the gate one by one, so that new commands cannot keep a test waiting that needs to be
 * alone. */
static int enter_machine(int how)
{
    int gate = lock_file("gate.lock", LOCK_EX), machine = lock_file("machine.lock", how);

    close(gate);
    return machine;
}

void run_alone(void)
{
    enter_test_folder();
    if (!is_alone)
        enter_machine(LOCK_EX);
    is_alone = true;
}

static const char *captured(int fd)
{
    const char *path = keep(xasprintf("/proc/self/fd/%d", fd));
    char *text = read_file(path, SIZE_MAX / 2, NULL);

    close(fd);
    cr_assert_not_null(text);
    return keep(text);
}

/* Bash runs this before each command. Its -e does not stop for a failed substitution in an
 * argument, so the ERR trap, which subshells inherit, writes each failure's status to the file $1.
 * The EXIT trap ends the background jobs that an early failure leaves behind. */
#define PRELUDE                                                                                    \
    "set -Eeuo pipefail; shopt -s inherit_errexit;"                                                \
    "trap \"echo \\$? >>$1\" ERR; shift;"                                                          \
    "trap 'for job in $(jobs -pr); do kill $job; done' EXIT;"                                      \
    "expect_status() {"                                                                            \
    "  local status=0; \"${@:2}\" || status=$?;"                                                   \
    "  ((status == $1)) || { echo \"status $status, not $1, from: ${*:2}\" >&2; return 1; };"      \
    "};"

static int open_capture(const char *name)
{
    int fd = memfd_create(name, MFD_CLOEXEC);

    cr_assert_geq(fd, 0);
    fcntl(fd, F_SETFL, O_APPEND);
    return fd;
}

/* The watcher of a run that has died writes into its result a moment longer. */
static void await_orphans(void)
{
    for (int naps = 0; naps < 2000 && waitpid(-1, NULL, WNOHANG) >= 0; naps++)
        usleep(500);
}

/* Returns the program's status as a shell gives it. */
static int spawn_and_wait(const char *const *words, int out, int err)
{
    posix_spawn_file_actions_t actions;
    pid_t child;
    int status = 0;

    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, out, 1);
    posix_spawn_file_actions_adddup2(&actions, err, 2);
    cr_assert_eq(posix_spawnp(&child, words[0], &actions, NULL, (char **)words, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    for (pid_t ended = 0; ended != child;)
        cr_assert_gt(ended = wait(&status), 0);
    await_orphans();
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static struct outcome run_command(const char *command)
{
    int out = open_capture("out"), err = open_capture("err"), failures = open_capture("failures");
    const char *script = keep(xasprintf(PRELUDE "%s", command));
    /* The shell gets a path, because the programs under test would inherit a descriptor. */
    const char *failures_path = keep(xasprintf("/proc/%d/fd/%d", getpid(), failures));
    const char *words[] = {"timeout", "-k5",  "120",         "bash", "-c",
                           script,    "bash", failures_path, NULL};

    enter_test_folder();

    int machine = is_alone ? -1 : enter_machine(LOCK_SH);
    int status = spawn_and_wait(words, out, err);
    int first_failure = (int)strtol(captured(failures), NULL, 10);

    if (machine >= 0)
        close(machine);
    if (first_failure != 0 && status != TIMED_OUT)
        status = first_failure;
    return (struct outcome){status, captured(out), captured(err)};
}

static struct outcome run_checked(int status, const char *command)
{
    struct outcome outcome = run_command(command);

    cr_assert_eq(outcome.status, status, "status %d, not %d, from: %s\n%.4000s%.4000s",
                 outcome.status, status, command, outcome.out, outcome.err);
    return outcome;
}

const char *formatted(const char *format, va_list arguments)
{
    char *text;

    cr_assert_geq(vasprintf(&text, format, arguments), 0);
    return keep(text);
}

struct outcome run(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *command = formatted(format, arguments);
    va_end(arguments);
    return run_command(command);
}

const char *run_ok(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *command = formatted(format, arguments);
    va_end(arguments);
    return run_checked(0, command).out;
}

struct outcome run_expecting(int status, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *command = formatted(format, arguments);
    va_end(arguments);
    return run_checked(status, command);
}

void write_text(const char *path, const char *text)
{
    enter_test_folder();

    FILE *file = fopen(path, "w");

    cr_assert_not_null(file, "cannot write %s", path);
    fputs(text, file);
    cr_assert_eq(fclose(file), 0);
}

int count_of(const char *text, const char *part)
{
    int count = 0;

    for (const char *at = text; (at = strstr(at, part)) != NULL; at += strlen(part))
        count++;
    return count;
}

double number_in(const char *text)
{
    char *end;
    double number = strtod(text, &end);

    cr_assert(end != text, "this does not begin with a number: %s", text);
    return number;
}

double peak_bytes_of(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *command = formatted(format, arguments);
    va_end(arguments);
    return 1024 * number_in(run_ok("/usr/bin/time -f %%M %s 2>&1 >out", command));
}

double instructions_in(const char *function, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *command = formatted(format, arguments);
    va_end(arguments);
    return number_in(run_ok("rm -rf result; TPROF_DIR=result valgrind -q --tool=callgrind"
                            " --toggle-collect=%s --callgrind-out-file=counts %s\n"
                            "sed -n 's/^totals: //p' counts",
                            function, command));
}

struct outcome assert_same_run_expecting(int status, const char *plain, const char *traced)
{
    struct outcome expected = run_checked(status, plain);
    struct outcome actual = run_checked(status, traced);

    cr_assert_str_eq(actual.out, expected.out, "%s prints\n%s\nand not\n%s", traced, actual.out,
                     expected.out);
    return actual;
}

struct outcome assert_same_run(const char *plain, const char *traced)
{
    return assert_same_run_expecting(0, plain, traced);
}
