/* frequent CASE CALLS: functions that are called very often, in the ways that throttling must
 * cope with. Prints a checksum, and on standard error whether its own code was changed. */
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <tprof.h>

#define RECORDED __attribute__((noinline)) static
#define UNRECORDED __attribute__((no_instrument_function)) static
/* At this depth an average call, with the calls inside it, takes over 2 microseconds. */
#define DEPTH 350

extern const unsigned char etext[];
static _Thread_local volatile unsigned long checksum;
static pthread_barrier_t meeting;

RECORDED void one_line(long i)
{
    checksum += i;
}

RECORDED void callee(void)
{
    checksum++;
}

RECORDED void sibling(void)
{
    checksum++;
}

RECORDED void repeat(long calls)
{
    for (long i = 0; i < calls; i++)
        one_line(i);
}

UNRECORDED long nanoseconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

RECORDED void three_microseconds(void)
{
    for (long end = nanoseconds() + 3000; nanoseconds() < end;)
        continue;
}

RECORDED void descend(int depth, int calls_callee)
{
    if (depth > 0)
        descend(depth - 1, calls_callee);
    else if (calls_callee)
        callee();
    checksum++;
}

RECORDED void recurse(long calls)
{
    for (long i = 0; i < calls / DEPTH; i++) {
        descend(DEPTH - 1, 0);
        if (i % 20 == 0)
            sibling();
    }
    descend(DEPTH - 1, 1);
}

__attribute__((noinline)) UNRECORDED void meet(int times)
{
    for (int i = 0; i < times; i++)
        pthread_barrier_wait(&meeting);
}

/* With two meetings, the caller stays in this function until the main thread's calls have throttled
 * it. */
RECORDED void shared(int meetings)
{
    meet(meetings);
    checksum++;
}

/* This frame is larger than that of `shared`, so the stack pointer does not show that `shared` has
 * returned. */
RECORDED void large_sibling(void)
{
    volatile char room[512];

    room[checksum % sizeof room] = 1;
}

RECORDED void *visitor(void *unused)
{
    shared(2);
    large_sibling();
    sibling();
    return unused;
}

RECORDED void crowd(long calls)
{
    pthread_t threads[3];

    pthread_barrier_init(&meeting, NULL, 4);
    for (int i = 0; i < 3; i++)
        pthread_create(&threads[i], NULL, visitor, NULL);
    pthread_barrier_wait(&meeting);
    for (long i = 0; i < calls; i++)
        shared(0);
    pthread_barrier_wait(&meeting);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
}

/* Most levels of `descend` are open when it is throttled, and return unseen. */
RECORDED void resume_late(long calls)
{
    for (long i = 0; i < calls / DEPTH; i++)
        descend(DEPTH - 1, 0);
    repeat(calls);
    tprof_resume();
    descend(DEPTH - 1, 1);
    repeat(10);
}

UNRECORDED void *repeat_on_thread(void *calls)
{
    repeat(*(long *)calls);
    return NULL;
}

UNRECORDED void spread(long calls)
{
    pthread_t threads[3];

    for (int i = 0; i < 3; i++)
        pthread_create(&threads[i], NULL, repeat_on_thread, &calls);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
}

/* Forbids this process to make memory executable with mprotect, as a hardened system does. */
UNRECORDED void forbid_writable_code(void)
{
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mprotect, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[2])),
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, PROT_EXEC, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog program = {sizeof rules / sizeof rules[0], rules};

    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0) {
        perror("seccomp");
        exit(1);
    }
}

UNRECORDED unsigned long code_digest(void)
{
    unsigned long digest = 0;

    for (const volatile unsigned char *at = (const void *)one_line; at < etext; at++)
        digest = digest * 31 + *at;
    return digest;
}

static long started;

UNRECORDED void note_start(void)
{
    started = nanoseconds();
}

/* This runs before the recorder's constructor. */
static void (*const first)(void) __attribute__((section(".preinit_array"), used)) = note_start;

/* Sleeps so long that all the time until now, with the tracer's part in it, is 4% of the run. */
UNRECORDED void outlast_start(void)
{
    long length = 50000000 + 24 * (nanoseconds() - started);

    nanosleep(&(struct timespec){length / 1000000000, length % 1000000000}, NULL);
}

int main(int argc, char **argv)
{
    const char *name = argc > 2 ? argv[1] : "";
    long calls = argc > 2 ? atol(argv[2]) : 0;
    unsigned long digest = code_digest();

    if (strcmp(name, "forbidden") == 0)
        forbid_writable_code();
    errno = EDOM;
    if (strcmp(name, "recurse") == 0)
        recurse(calls);
    else if (strcmp(name, "crowd") == 0)
        crowd(calls);
    else if (strcmp(name, "spread") == 0)
        spread(calls);
    else if (strcmp(name, "resume") == 0)
        resume_late(calls);
    else if (strcmp(name, "slow") == 0)
        for (long i = 0; i < calls; i++)
            three_microseconds();
    else
        repeat(calls);
    printf("%lu, errno %s\n", checksum, errno == EDOM ? "kept" : "changed");
    fputs(digest == code_digest() ? "code as built\n" : "code patched\n", stderr);
    if (strcmp(name, "idle") == 0)
        outlast_start();
    return 0;
}
