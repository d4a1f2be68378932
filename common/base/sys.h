/* System calls for code inside a traced program. They pass no wrapper, are no cancellation points
 * and leave errno alone: a failure is returned as minus its errno. */
#ifndef TPROF_BASE_SYS_H
#define TPROF_BASE_SYS_H
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static inline long sys_call(long number, long a, long b, long c, long d, long e)
{
    int saved = errno;
    long result = syscall(number, a, b, c, d, e);

    if (result == -1)
        result = -errno;
    errno = saved;
    return result;
}

#define SYS_PADDED(number, a, b, c, d, e, ...)                                                     \
    sys_call(number, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e))
#define SYS(name, ...) SYS_PADDED(SYS_##name, __VA_ARGS__, 0, 0, 0, 0, 0)

/* A signal in the kernel's form of a signal set. */
#define SIGNAL_BIT(number) (UINT64_C(1) << ((number)-1))

static inline int sys_open(const char *path, int flags)
{
    return (int)SYS(openat, AT_FDCWD, path, flags | O_CLOEXEC, 0666);
}

/* Maps the first `size` bytes of a file, or anonymous memory. Returns the address, or minus the
 * errno. */
static inline long sys_map(int fd, size_t size, int protection, int flags)
{
    int saved = errno;
    long result = syscall(SYS_mmap, NULL, size, (long)protection, (long)flags, (long)fd, 0L);

    if (result == -1)
        result = -errno;
    errno = saved;
    return result;
}

static inline int sys_mkdir(const char *path)
{
    return (int)SYS(mkdirat, AT_FDCWD, path, 0777);
}

static inline bool sys_exists(const char *path)
{
    return SYS(faccessat, AT_FDCWD, path, F_OK) == 0;
}

/* Creates an empty file that must not exist yet. */
static inline int sys_create(const char *path)
{
    int fd = sys_open(path, O_WRONLY | O_CREAT | O_EXCL);

    return fd < 0 ? fd : (int)SYS(close, fd);
}

/* A write to a closed pipe, or past the limit on a file's size, also raises a signal that would end
 * the program. Given the result of a write, this takes that signal back. It must be blocked. */
static inline void sys_take_back_signal(long result)
{
    uint64_t raised = SIGNAL_BIT(result == -EPIPE ? SIGPIPE : SIGXFSZ);

    if (result == -EPIPE || result == -EFBIG)
        SYS(rt_sigtimedwait, &raised, NULL, &(struct timespec){0}, sizeof raised);
}

/* SIGXFSZ must be blocked or ignored. */
static inline int sys_write_at(int fd, const void *bytes, size_t size, size_t offset)
{
    for (size_t done = 0; done < size;) {
        long wrote = SYS(pwrite64, fd, (const char *)bytes + done, size - done, offset + done);

        sys_take_back_signal(wrote);
        if (wrote <= 0)
            return wrote < 0 ? (int)wrote : -EIO;
        done += (size_t)wrote;
    }
    return 0;
}

/* Reads the start of a small file as a text. Returns its length, 0 on failure. */
static inline size_t sys_read_text(const char *path, char *text, size_t size)
{
    int fd = sys_open(path, O_RDONLY | O_NONBLOCK);
    long length = fd < 0 ? 0 : SYS(read, fd, text, size - 1);

    if (fd >= 0)
        SYS(close, fd);
    length = length < 0 ? 0 : length;
    text[length] = '\0';
    return (size_t)length;
}

/* Tests eight bytes with an invalid rt_sigprocmask call. The kernel reads the signal set first, so
 * it answers EINVAL only if they are readable. The address must not be 0. */
static inline bool sys_is_readable(uintptr_t address)
{
    return SYS(rt_sigprocmask, -1, address, NULL, sizeof(uint64_t)) == -EINVAL;
}

#endif
