/* The wrappers of the C library's blocking calls. No timer may interrupt such a call, so the
 * wrapper times it, and takes a sample after it has returned. */
#include "common/base/bounds.h"
#include "common/base/libc_version.h"
#include "common/base/next_function.h"
#include "libtrace/sampler/sample_record.h"
#include "libtrace/sampler/time/account.h"

#include <dlfcn.h>
#include <errno.h>
#include <gnu/lib-names.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* Each function has at most six arguments and a result that are integers or pointers. Those travel
 * in registers, so one type serves for all. */
#define PARAMETERS long a, long b, long c, long d, long e, long f
typedef long blocking_function(PARAMETERS);

struct wrapped {
    const char *name, *version;
    bool is_yield;
    uint64_t (*asked_ns)(long a); /* of a sleep that has returned 0, by its first argument */
    blocking_function *real;
    const void *in_libc; /* for the stack, since `real` may be another wrapper; or NULL */
};

extern HIDDEN struct wrapped *const __start_wait_functions[];
extern HIDDEN struct wrapped *const __stop_wait_functions[];

static blocking_function *resolve(struct wrapped *wrapped)
{
    int saved = errno;
    void *real = next_function(wrapped->name, wrapped->version);

    STORE(wrapped->real, (blocking_function *)real);
    errno = saved;
    return (blocking_function *)real;
}

/* dlsym is not safe in a signal handler or in the child of vfork. */
__attribute__((constructor)) static void resolve_all(void)
{
    void *libc = dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD);

    for (struct wrapped *const *each = __start_wait_functions; each < __stop_wait_functions;
         each++) {
        resolve(*each);
        (*each)->in_libc = libc != NULL ? dlsym(libc, (*each)->name) : NULL;
    }
    dlerror();
}

NEVER_INLINE long call_timed(PARAMETERS, const struct wrapped *wrapped, const void *site)
{
    tprof_standing_block(site);

    struct wait wait = {.start = account_begin_wait(),
                        .function = wrapped->in_libc ?: (const void *)wrapped->real};
    long result = wrapped->real(a, b, c, d, e, f);

    wait.end = most_of(tprof_now(), wait.start);
    tprof_standing_block(NULL);
    if (wrapped->asked_ns != NULL && (int)result == 0)
        account_add_timed_sleep(wait.end - wait.start, wrapped->asked_ns(a));
    if (UNLIKELY(account_end_wait(wait.end - wait.start, wrapped->is_yield)))
        sample_record_wait(&wait);
    return result;
}

/* Defines `symbol`. It is timed only if `may_block` holds, in which a to f are its arguments. */
#define WRAPPER(symbol, may_block, ...)                                                            \
    static struct wrapped wrapped_##symbol = {__VA_ARGS__};                                        \
    static struct wrapped *const listed_##symbol                                                   \
        __attribute__((section("wait_functions"), used)) = &wrapped_##symbol;                      \
    TPROF_EXPORT long wrap_##symbol(PARAMETERS) __asm__(#symbol);                                  \
    long wrap_##symbol(PARAMETERS)                                                                 \
    {                                                                                              \
        blocking_function *real = LOAD(wrapped_##symbol.real) ?: resolve(&wrapped_##symbol);       \
                                                                                                   \
        return account.is_open && (may_block)                                                      \
                   ? call_timed(a, b, c, d, e, f, &wrapped_##symbol, __builtin_return_address(0))  \
                   : real(a, b, c, d, e, f);                                                       \
    }
#define WAIT_IF(symbol, may_block) WRAPPER(symbol, may_block, .name = #symbol)
#define WAIT(symbol) WAIT_IF(symbol, true)
/* A library may use one of the older names for something else. Those that the I/O adapter wraps
 * too, such as accept, must keep their plain symbols. */
#define OLD_WAIT_IF(symbol, may_block)                                                             \
    WRAPPER(versioned_##symbol, may_block, .name = #symbol)                                        \
    EXPORT_FOR_LIBC(symbol)
#define OLD_WAIT(symbol) OLD_WAIT_IF(symbol, true)

/* `timeout` is NULL, or a struct timespec or timeval, which the C library would read too. */
static bool allows_time(long timeout)
{
    const long *parts = (const long *)timeout;

    return parts == NULL || parts[0] != 0 || parts[1] != 0;
}

static uint64_t ns_of_seconds(long seconds)
{
    return (uint64_t)(unsigned)seconds * NS_PER_SECOND;
}

static uint64_t ns_of_microseconds(long microseconds)
{
    return (uint64_t)(useconds_t)microseconds * 1000;
}

static uint64_t ns_of_timespec(long address)
{
    return clock_ns_of(*(const struct timespec *)address);
}

#define OLD_SLEEP(symbol, length)                                                                  \
    WRAPPER(versioned_##symbol, true, .name = #symbol, .asked_ns = (length))                       \
    EXPORT_FOR_LIBC(symbol)
OLD_SLEEP(sleep, ns_of_seconds)
OLD_SLEEP(usleep, ns_of_microseconds)
OLD_SLEEP(nanosleep, ns_of_timespec)
WRAPPER(thrd_sleep, true, .name = "thrd_sleep", .asked_ns = ns_of_timespec)
WAIT(clock_nanosleep)
WRAPPER(sched_yield, true, .name = "sched_yield", .is_yield = true)

/* MPI libraries poll with a timeout of 0. */
OLD_WAIT_IF(poll, (int)c != 0)
WAIT_IF(__poll_chk, (int)c != 0)
WAIT_IF(epoll_wait, (int)d != 0)
WAIT_IF(epoll_pwait, (int)d != 0)
WAIT_IF(ppoll, allows_time(c))
WAIT_IF(__ppoll_chk, allows_time(c))
OLD_WAIT_IF(select, allows_time(e))
OLD_WAIT_IF(pselect, allows_time(e))

OLD_WAIT(wait)
OLD_WAIT_IF(waitpid, !(c & WNOHANG))
OLD_WAIT_IF(wait3, !(b & WNOHANG))
OLD_WAIT_IF(wait4, !(c & WNOHANG))
OLD_WAIT_IF(waitid, !(d & WNOHANG))
WAIT(system)
WAIT(pclose)

WAIT(accept)
WAIT(accept4)
OLD_WAIT(connect)
OLD_WAIT(getaddrinfo)
OLD_WAIT_IF(recv, !(d & MSG_DONTWAIT))
OLD_WAIT_IF(recvfrom, !(d & MSG_DONTWAIT))
OLD_WAIT_IF(recvmsg, !(c & MSG_DONTWAIT))
WAIT_IF(__recv_chk, !(e & MSG_DONTWAIT))
WAIT_IF(__recvfrom_chk, !(e & MSG_DONTWAIT))
OLD_WAIT_IF(send, !(d & MSG_DONTWAIT))
OLD_WAIT_IF(sendto, !(d & MSG_DONTWAIT))
OLD_WAIT_IF(sendmsg, !(c & MSG_DONTWAIT))

/* These are for pipes and terminals. The transfers of files are recorded calls, which must not
 * become slower. */
#define TRANSFER(symbol) WAIT_IF(symbol, tprof_open_calls(NULL, 0) == 0)
TRANSFER(read)
TRANSFER(__read_chk)
TRANSFER(readv)
TRANSFER(write)
TRANSFER(writev)
WAIT_IF(flock, !(b & (LOCK_NB | LOCK_UN)))
WAIT_IF(lockf, (int)b == F_LOCK)
WAIT_IF(lockf64, (int)b == F_LOCK)

WAIT(sem_wait)
WAIT(sem_timedwait)
WAIT(pthread_barrier_wait)
WAIT(pthread_join)
WAIT(thrd_join)
WAIT(cnd_wait)
WAIT(cnd_timedwait)
#if __GLIBC_PREREQ(2, 30)
WAIT(sem_clockwait)
WAIT(pthread_cond_clockwait)
#endif

/* On x86-64 these have an older version too, for another layout of pthread_cond_t. A library gets
 * that one if it was linked without the threads library. */
#if defined(__x86_64__)
#define CONDITION_WAIT(symbol)                                                                     \
    WRAPPER(versioned_##symbol, true, .name = #symbol, .version = "GLIBC_2.3.2")                   \
    WRAPPER(versioned_old_##symbol, true, .name = #symbol, .version = "GLIBC_2.2.5")               \
    WRAPPER(versioned_bare_##symbol, true, .name = #symbol, .version = "GLIBC_2.2.5")              \
    EXPORT_VERSION(symbol, symbol, "@@GLIBC_2.3.2")                                                \
    EXPORT_VERSION(old_##symbol, symbol, "@GLIBC_2.2.5")                                           \
    EXPORT_VERSION(bare_##symbol, symbol, "@TPROF_UNVERSIONED")
CONDITION_WAIT(pthread_cond_wait)
CONDITION_WAIT(pthread_cond_timedwait)
#else
WAIT(pthread_cond_wait)
WAIT(pthread_cond_timedwait)
#endif
