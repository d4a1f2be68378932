/* A library that redirects functions, as an MPI library or an allocator may. It ends the program if
 * one is called on the alternate signal stack, which here only a sample can do. */
#include <dlfcn.h>
#include <signal.h>
#include <stddef.h>
#include <sys/syscall.h>
#include <unistd.h>

static void check(void)
{
    stack_t stack;

    if (syscall(SYS_sigaltstack, NULL, &stack) == 0 && stack.ss_flags == SS_ONSTACK)
        syscall(SYS_exit_group, 42);
}

#define WATCH(name)                                                                                \
    long watched_##name(long, long, long, long, long, long) __asm__(#name);                        \
    long watched_##name(long a, long b, long c, long d, long e, long f)                            \
    {                                                                                              \
        check();                                                                                   \
        return ((__typeof__(watched_##name) *)dlsym(RTLD_NEXT, #name))(a, b, c, d, e, f);          \
    }

WATCH(mmap)
WATCH(munmap)
WATCH(mremap)
WATCH(madvise)
WATCH(mprotect)
WATCH(malloc)
WATCH(open)
WATCH(write)
WATCH(close)
WATCH(sigprocmask)
WATCH(pthread_mutex_lock)
WATCH(dl_iterate_phdr)
