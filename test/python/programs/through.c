/* A library that Python calls, and that calls Python. */
#include <stddef.h>
#include <time.h>

static double thread_seconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

__attribute__((noinline)) static void spin_in_c(void)
{
    for (double end = thread_seconds() + 0.1; thread_seconds() < end;)
        for (volatile int i = 0; i < 100000; i++)
            continue;
}

int through_c(void (*callback)(void))
{
    if (callback != NULL)
        callback();
    spin_in_c();
    return 0;
}
