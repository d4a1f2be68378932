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
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static ARRAY(char *) kept;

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
    };
    /* Criterion's own variable, and those that would tie a test's make to the one running it. */
    static const char *const removed[] = {"BXFI_MAP", "MAKEFLAGS", "MAKELEVEL", "TPROF_DIR"};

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
}

static const char *captured(int fd)
{
    const char *path = keep(xasprintf("/proc/self/fd/%d", fd));
    char *text = read_file(path, SIZE_MAX / 2, NULL);

    close(fd);
    cr_assert_not_null(text);
    return keep(text);
}

static struct outcome run_command(const char *command)
{
    const char *words[] = {"timeout", "-k5", "120", "bash", "-o", "pipefail", "-c", command, NULL};
    int out = memfd_create("out", MFD_CLOEXEC), err = memfd_create("err", MFD_CLOEXEC), status;
    posix_spawn_file_actions_t actions;
    pid_t child;

    enter_test_folder();
    fcntl(out, F_SETFL, O_APPEND);
    fcntl(err, F_SETFL, O_APPEND);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, out, 1);
    posix_spawn_file_actions_adddup2(&actions, err, 2);
    cr_assert_eq(posix_spawnp(&child, words[0], &actions, NULL, (char **)words, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    cr_assert_eq(waitpid(child, &status, 0), child);
    return (struct outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                            captured(out), captured(err)};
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

    struct outcome outcome = run_command(command);

    cr_assert_eq(outcome.status, 0, "status %d from: %s\n%.4000s%.4000s", outcome.status, command,
                 outcome.out, outcome.err);
    return outcome.out;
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

struct outcome assert_same_run(const char *plain, const char *traced)
{
    struct outcome expected = run_command(plain), actual = run_command(traced);

    cr_assert(expected.status != 124 && expected.status != 127, "%s did not run: %s", plain,
              expected.err);
    cr_assert_eq(actual.status, expected.status, "%s ends with %d, not %d:\n%s", traced,
                 actual.status, expected.status, actual.err);
    cr_assert_str_eq(actual.out, expected.out, "%s prints\n%s\nand not\n%s", traced, actual.out,
                     expected.out);
    return actual;
}
