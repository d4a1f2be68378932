/* Spins for 0.6 s of processor time under `heavy`, 0.2 s under `light` and 0.4 s on a thread.
 * Before that, it jumps out of a handler on an alternate stack, without restoring the mask. */
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <time.h>

#define FUNCTION __attribute__((noipa, optimize("no-optimize-sibling-calls")))

static double seconds_used(void)
{
    struct timespec time;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

FUNCTION void spin(double seconds)
{
    for (double end = seconds_used() + seconds; seconds_used() < end;)
        for (int i = 0; i < 1000000; i++)
            __asm__ volatile("");
}

FUNCTION void heavy(void)
{
    spin(0.6);
}

FUNCTION void light(void)
{
    spin(0.2);
}

FUNCTION void *on_thread(void *unused)
{
    spin(0.4);
    return unused;
}

static sigjmp_buf way_out;

static void jump_out(int number)
{
    siglongjmp(way_out, number);
}

int main(void)
{
    static char stack[65536];
    pthread_t thread;

    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = jump_out, .sa_flags = SA_ONSTACK}, NULL);
    if (sigsetjmp(way_out, 0) == 0)
        raise(SIGUSR1);
    heavy();
    light();
    pthread_create(&thread, NULL, on_thread, NULL);
    return pthread_join(thread, NULL);
}
