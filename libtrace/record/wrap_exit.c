/* The C library's functions that end a program, leave calls without a return, or free code
 * addresses. dlopen is not among them: it must see its real caller to find a bare name. */
#undef _FORTIFY_SOURCE
#include "common/base/sys.h"
#include "libtrace/record/regions.h"
#include "libtrace/record/shadow_stack.h"
#include "libtrace/record/shutdown.h"

#include <alloca.h>
#include <dlfcn.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

/* Not declared by every C library that has them. */
int execveat(int fd, const char *path, char *const argv[], char *const envp[], int flags);
_Noreturn void __longjmp_chk(jmp_buf target, int value);

#define WRAPPED(X)                                                                                 \
    X(_exit);                                                                                      \
    X(quick_exit);                                                                                 \
    X(execve);                                                                                     \
    X(execvpe);                                                                                    \
    X(fexecve);                                                                                    \
    X(execveat);                                                                                   \
    X(longjmp);                                                                                    \
    X(_longjmp);                                                                                   \
    X(siglongjmp);                                                                                 \
    X(__longjmp_chk);                                                                              \
    X(dlclose)

#define DECLARE(name) static __typeof__(name) *real_##name
WRAPPED(DECLARE);

#define REAL(name) (real_##name != NULL ? real_##name : (__typeof__(name) *)dlsym(RTLD_NEXT, #name))

/* Looked up early, since dlsym is not safe in a signal handler or in the child of vfork. */
__attribute__((constructor)) static void find_real_functions(void)
{
    int saved = errno;

#define FIND(name) real_##name = REAL(name)
    WRAPPED(FIND);
    errno = saved;
}

TPROF_EXPORT void _exit(int status)
{
    life_end(status);
    REAL(_exit)(status);
    __builtin_unreachable();
}

TPROF_EXPORT void _Exit(int status)
{
    _exit(status);
}

TPROF_EXPORT void quick_exit(int status)
{
    life_quick_exit(status);
    REAL(quick_exit)(status);
    __builtin_unreachable();
}

static int after_exec(bool was_announced, int result)
{
    if (was_announced)
        life_exec_failed();
    return result;
}

TPROF_EXPORT int execve(const char *path, char *const argv[], char *const envp[])
{
    bool is_announced = life_before_exec();

    return after_exec(is_announced, REAL(execve)(path, argv, envp));
}

TPROF_EXPORT int execvpe(const char *file, char *const argv[], char *const envp[])
{
    bool is_announced = life_before_exec();

    return after_exec(is_announced, REAL(execvpe)(file, argv, envp));
}

TPROF_EXPORT int fexecve(int fd, char *const argv[], char *const envp[])
{
    bool is_announced = life_before_exec();

    return after_exec(is_announced, REAL(fexecve)(fd, argv, envp));
}

TPROF_EXPORT int execveat(int fd, const char *path, char *const argv[], char *const envp[],
                          int flags)
{
    bool is_announced = life_before_exec();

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

/* glibc stores the stack pointer in a jmp_buf scrambled with a word of the thread's control block.
 * On other processors the stack is repaired at the next entry or return instead. */
static void before_jump(const struct __jmp_buf_tag *target)
{
#if defined(__x86_64__)
    uintptr_t scrambled = (uintptr_t)target->__jmpbuf[6], key;

    __asm__("mov %%fs:0x30, %0" : "=r"(key));
    stack_unwind_to((scrambled >> 17 | scrambled << 47) ^ key, true);
#else
    (void)target;
    self.guard = 0;
#endif
}

#define JUMP(name)                                                                                 \
    TPROF_EXPORT void name(jmp_buf target, int value)                                              \
    {                                                                                              \
        before_jump(target);                                                                       \
        REAL(name)(target, value);                                                                 \
        __builtin_unreachable();                                                                   \
    }

JUMP(longjmp)
JUMP(_longjmp)
JUMP(siglongjmp)
JUMP(__longjmp_chk)

TPROF_EXPORT int dlclose(void *library)
{
    int result = REAL(dlclose)(library);

    regions_forget_unloaded();
    return result;
}
