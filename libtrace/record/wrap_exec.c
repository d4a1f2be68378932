/* The wrappers of the exec functions, which end the recording of the present program. */
#include "libtrace/adapter.h"
#include "libtrace/record/shutdown.h"
#include "libtrace/record/wrap.h"

#include <alloca.h>
#include <stdarg.h>
#include <stdbool.h>
#include <unistd.h>

/* Not every C library that has this function declares it. */
int execveat(int fd, const char *path, char *const argv[], char *const envp[], int flags);

DECLARE_REAL(execve)
DECLARE_REAL(execvpe)
DECLARE_REAL(fexecve)
DECLARE_REAL(execveat)

static int after_exec(bool was_announced, int result)
{
    if (was_announced)
        shutdown_exec_failed();
    return result;
}

TPROF_EXPORT int execve(const char *path, char *const argv[], char *const envp[])
{
    bool is_announced = shutdown_before_exec();

    return after_exec(is_announced, REAL(execve)(path, argv, envp));
}

TPROF_EXPORT int execvpe(const char *file, char *const argv[], char *const envp[])
{
    bool is_announced = shutdown_before_exec();

    return after_exec(is_announced, REAL(execvpe)(file, argv, envp));
}

TPROF_EXPORT int fexecve(int fd, char *const argv[], char *const envp[])
{
    bool is_announced = shutdown_before_exec();

    return after_exec(is_announced, REAL(fexecve)(fd, argv, envp));
}

TPROF_EXPORT int execveat(int fd, const char *path, char *const argv[], char *const envp[],
                          int flags)
{
    bool is_announced = shutdown_before_exec();

    return after_exec(is_announced, REAL(execveat)(fd, path, argv, envp, flags));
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
