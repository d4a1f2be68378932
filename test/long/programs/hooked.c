/* hooked [fork]: has its own munmap, as with an MPI library that watches memory. A thread makes
 * calls on many paths, so that its sums outgrow their pages. Prints how often munmap was called.
 *
 * With `fork`, the main thread takes each page that the other frees for itself, forks at that very
 * moment, and prints how many of the children had lost the page. */
#define _GNU_SOURCE 1
#include <dlfcn.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define UNTRACED __attribute__((no_instrument_function))

static _Thread_local bool is_watched;
static void *_Atomic freed;
static atomic_bool is_done;
static bool forks;
static int unmaps;

UNTRACED long syscall(long number, ...)
{
    static long (*real)(long, ...);
    va_list list;
    long a[6];

    va_start(list, number);
    for (int i = 0; i < 6; i++)
        a[i] = va_arg(list, long);
    va_end(list);
    real = real ?: (long (*)(long, ...))dlsym(RTLD_NEXT, "syscall");

    long result = real(number, a[0], a[1], a[2], a[3], a[4], a[5]);

    if (number == SYS_munmap && is_watched && forks)
        for (freed = (void *)a[0]; freed != NULL;)
            sched_yield();
    return result;
}

UNTRACED int munmap(void *pages, size_t size)
{
    unmaps += is_watched;
    return (int)syscall(SYS_munmap, pages, size);
}

static void right(int depth);

static void left(int depth)
{
    if (depth > 0) {
        left(depth - 1);
        right(depth - 1);
    }
}

static void right(int depth)
{
    left(depth);
}

static void *make_calls(void *unused)
{
    is_watched = true;
    left(15);
    is_watched = false;
    is_done = true;
    return unused;
}

UNTRACED static bool is_lost_in_child(void *address)
{
    volatile char *page =
        mmap(address, 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
    int status;

    if (fork() == 0)
        syscall(SYS_exit_group, *page);
    wait(&status);
    munmap(address, 1);
    return status != 0;
}

int main(int argc, char **argv)
{
    int children = 0, lost = 0;
    pthread_t thread;

    (void)argv;
    forks = argc > 1;
    pthread_create(&thread, NULL, make_calls, NULL);
    for (; !is_done; sched_yield()) {
        if (freed != NULL) {
            lost += is_lost_in_child(freed);
            children++;
            freed = NULL;
        }
    }
    pthread_join(thread, NULL);
    printf("%d\n", forks ? lost : unmaps);
    return forks && children == 0;
}
