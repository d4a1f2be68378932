/* The wrappers of the functions that start a program. An exec ends the recording of the present
 * one, and any of them may start a program that cannot be traced. */
#include "common/base/program.h"
#include "common/base/text.h"
#include "libtrace/record/recorder.h"
#include "libtrace/record/run_notes.h"
#include "libtrace/record/shutdown.h"
#include "libtrace/record/signal_loan.h"
#include "libtrace/record/wrap.h"

#include <alloca.h>
#include <errno.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* glibc has this function from 2.34 on. */
int execveat(int fd, const char *path, char *const argv[], char *const envp[], int flags);

DECLARE_REAL(execve)
DECLARE_REAL(execvpe)
DECLARE_REAL(fexecve)
DECLARE_REAL(execveat)
DECLARE_REAL(posix_spawn)
DECLARE_REAL(posix_spawnp)
DECLARE_REAL(system)
DECLARE_REAL(popen)

/* Makes a call that starts a program, which must inherit the signal state that its parent sees. */
#define BEQUEATHING(call)                                                                          \
    ({                                                                                             \
        struct bequest bequest = loan_bequeath();                                                  \
        __auto_type result = (call);                                                               \
                                                                                                   \
        loan_resume(bequest);                                                                      \
        result;                                                                                    \
    })

/* The system's own tools are helpers, which the archive leaves out in any case. */
static bool is_system_tool(const char *path)
{
    path += starts_with(path, "/usr/") ? strlen("/usr") : 0;
    return starts_with(path, "/bin/") || starts_with(path, "/sbin/");
}

/* Valgrind's tools are static, but the program that they run does get the recorder. */
static bool is_valgrind_tool(const char *path)
{
    return strstr(path, "/valgrind/") != NULL && strstr(basename(path), "-linux") != NULL;
}

/* The loader obeys the last LD_PRELOAD. */
static bool preloads_recorder(char *const envp[])
{
    bool is_preloaded = false;

    for (; envp != NULL && *envp != NULL; envp++)
        if (starts_with(*envp, "LD_PRELOAD="))
            is_preloaded = strstr(*envp, "libtrace.so") != NULL;
    return is_preloaded;
}

/* Only tracerun passes the recorder on to the programs that are started. */
static bool traces_children;

__attribute__((constructor)) static void see_preload(void)
{
    traces_children = preloads_recorder(environ);
}

/* What an MPI launcher has started, by way of this process, is likely to use MPI. */
static void note_unseen_mpi(void)
{
    if (recorder.launcher.is_known)
        run_note((struct run_note){PROPERTY_MPI_UNSEEN, "", "",
                                   "a program was started that tprof could not follow", false});
}

static bool follows_children(void)
{
    return traces_children && LOAD(recorder.phase) != PHASE_OFF;
}

/* Once the run has a program, what is started is a helper that the archive leaves out. Many
 * programs give their helpers an environment of their own, so only a launch of MPI is worth a
 * warning. */
static void note_lost_preload(bool is_for_tool)
{
    if (tprof_run_has_program())
        return;
    if (!is_for_tool)
        run_note(
            (struct run_note){PROPERTY_UNSEEN, "", program_invocation_short_name,
                              " starts programs without tprof's LD_PRELOAD, so only those built "
                              "with tracecc are recorded; add to that variable instead of "
                              "setting it",
                              recorder.launcher.is_known});
    note_unseen_mpi();
}

static void check_shell(void)
{
    if (follows_children() && !preloads_recorder(environ))
        note_lost_preload(false);
}

static void check_program(const char *name, bool searches_path, char *const envp[])
{
    if (name == NULL || !follows_children())
        return;

    const char *path = searches_path ? program_find(name, alloca(program_path_size(name))) : name;

    if (!preloads_recorder(envp)) {
        note_lost_preload(is_system_tool(path));
        return;
    }

    const char *obstacle =
        is_system_tool(path) || is_valgrind_tool(path) ? NULL : program_obstacle(path);

    if (obstacle != NULL) {
        run_note((struct run_note){PROPERTY_UNSEEN, "", path, obstacle, true});
        note_unseen_mpi();
    }
}

TPROF_EXPORT int posix_spawn(pid_t *child, const char *path,
                             const posix_spawn_file_actions_t *actions,
                             const posix_spawnattr_t *attributes, char *const argv[],
                             char *const envp[])
{
    check_program(path, false, envp);
    return BEQUEATHING(REAL(posix_spawn)(child, path, actions, attributes, argv, envp));
}

TPROF_EXPORT int posix_spawnp(pid_t *child, const char *file,
                              const posix_spawn_file_actions_t *actions,
                              const posix_spawnattr_t *attributes, char *const argv[],
                              char *const envp[])
{
    check_program(file, true, envp);
    return BEQUEATHING(REAL(posix_spawnp)(child, file, actions, attributes, argv, envp));
}

TPROF_EXPORT int system(const char *command)
{
    check_shell();
    return BEQUEATHING(REAL(system)(command));
}

TPROF_EXPORT FILE *popen(const char *command, const char *mode)
{
    check_shell();
    return BEQUEATHING(REAL(popen)(command, mode));
}

static int after_exec(bool was_announced, int result)
{
    if (was_announced)
        shutdown_exec_failed();
    return result;
}

TPROF_EXPORT int execve(const char *path, char *const argv[], char *const envp[])
{
    check_program(path, false, envp);

    bool is_announced = shutdown_before_exec();

    return after_exec(is_announced, BEQUEATHING(REAL(execve)(path, argv, envp)));
}

TPROF_EXPORT int execvpe(const char *file, char *const argv[], char *const envp[])
{
    check_program(file, true, envp);

    bool is_announced = shutdown_before_exec();

    return after_exec(is_announced, BEQUEATHING(REAL(execvpe)(file, argv, envp)));
}

TPROF_EXPORT int fexecve(int fd, char *const argv[], char *const envp[])
{
    bool is_announced = shutdown_before_exec();

    return after_exec(is_announced, BEQUEATHING(REAL(fexecve)(fd, argv, envp)));
}

static int call_execveat(int fd, const char *path, char *const argv[], char *const envp[],
                         int flags)
{
    return real_execveat != NULL ? real_execveat(fd, path, argv, envp, flags)
                                 : (int)syscall(SYS_execveat, fd, path, argv, envp, flags);
}

TPROF_EXPORT int execveat(int fd, const char *path, char *const argv[], char *const envp[],
                          int flags)
{
    bool is_announced = shutdown_before_exec();

    return after_exec(is_announced, BEQUEATHING(call_execveat(fd, path, argv, envp, flags)));
}

TPROF_EXPORT int execv(const char *path, char *const argv[])
{
    return execve(path, argv, environ);
}

TPROF_EXPORT int execvp(const char *file, char *const argv[])
{
    return execvpe(file, argv, environ);
}

static int exec_list(__typeof__(execve) *exec, const char *file, const char *first, va_list rest,
                     bool has_environment)
{
    size_t count = 1;
    va_list counted;

    va_copy(counted, rest);
    for (const char *word = first; word != NULL; word = va_arg(counted, const char *))
        count++;
    va_end(counted);

    char **argv = alloca(count * sizeof *argv);

    argv[0] = (char *)first;
    for (size_t i = 1; i < count; i++)
        argv[i] = va_arg(rest, char *);
    return exec(file, argv, has_environment ? va_arg(rest, char **) : environ);
}

#define EXEC_LIST(name, exec, has_environment)                                                     \
    TPROF_EXPORT int name(const char *file, const char *first, ...)                                \
    {                                                                                              \
        va_list rest;                                                                              \
                                                                                                   \
        va_start(rest, first);                                                                     \
        int result = exec_list(exec, file, first, rest, has_environment);                          \
        va_end(rest);                                                                              \
        return result;                                                                             \
    }

EXEC_LIST(execl, execve, false)
EXEC_LIST(execle, execve, true)
EXEC_LIST(execlp, execvpe, false)
