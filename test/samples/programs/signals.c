/* Does what a sampler's signal could disturb. Each scene prints what it saw. */
#include "spin.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile sig_atomic_t caught[NSIG];

static void count(int number)
{
    caught[number]++;
}

static KEPT void work(double seconds)
{
    SPIN_FOR(seconds);
}

static long now_ms(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static int block(int way, int ms)
{
    static int poller;
    struct timespec time = {ms / 1000, ms % 1000 * 1000000L};
    struct epoll_event event;
    sigset_t none;

    sigemptyset(&none);
    poller = poller != 0 ? poller : epoll_create1(0);
    switch (way) {
    case 0:
        return poll(NULL, 0, ms);
    case 1:
        return select(0, NULL, NULL, NULL, &(struct timeval){time.tv_sec, time.tv_nsec / 1000});
    case 2:
        return epoll_wait(poller, &event, 1, ms);
    case 3:
        return nanosleep(&time, NULL);
    default:
        return ppoll(NULL, 0, &time, &none);
    }
}

/* Short sleeps between bursts of work give a signal the most chances to land in one. */
static void sleeps(void)
{
    for (int way = 0; way < 5; way++) {
        int failures = 0;

        for (int i = 0; i < 100; i++) {
            SPIN(200000);
            failures += block(way, 1) != 0;
        }

        long start = now_ms();

        failures += block(way, 200) != 0;
        printf("way %d: %d failures, early %d\n", way, failures, now_ms() - start < 200);
    }
}

static void masks(void)
{
    sigset_t all, now;

    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    work(0.1);
    sigprocmask(SIG_BLOCK, NULL, &now);
    printf("blocked %d\n", sigismember(&now, SIGURG));
    printf("waiting %d\n", sigtimedwait(&all, NULL, &(struct timespec){0}));
    work(0.1);
    printf("ppoll %d\n", block(4, 1));
    sigprocmask(SIG_UNBLOCK, &all, NULL);
    sigprocmask(SIG_BLOCK, NULL, &now);
    printf("blocked %d\n", sigismember(&now, SIGURG));
}

static void handlers(void)
{
    struct sigaction action;
    int others = 0;

    sigaction(SIGURG, NULL, &action);
    printf("default %d\n", action.sa_handler == SIG_DFL);
    for (int number = 1; number < NSIG; number++)
        signal(number, count);
    work(0.1);
    raise(SIGURG);
    for (int number = 1; number < NSIG; number++)
        others += number != SIGURG && caught[number] > 0;
    printf("urgent %d, others %d\n", caught[SIGURG], others);
    printf("own %d\n", signal(SIGURG, SIG_DFL) == count);
    work(0.1);
}

static void own_profiler(char *program)
{
    struct itimerval timer = {{0, 5000}, {0, 5000}};
    int status;

    signal(SIGPROF, count);
    setitimer(ITIMER_PROF, &timer, NULL);
    work(0.2);
    printf("profiled %d\n", caught[SIGPROF] >= 10 && caught[SIGPROF] <= 80);
    setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
    fflush(stdout);
    for (int is_traced = 0; is_traced <= 1; is_traced++) {
        if (fork() == 0) {
            work(0.02);
            execve(program, (char *[]){program, "descriptors", NULL}, is_traced ? environ : NULL);
            _exit(1);
        }
        wait(&status);
        printf("child %d\n", status);
        fflush(stdout);
    }
}

static void descriptors(void)
{
    printf("first %d\n", open("/dev/null", O_RDONLY));
    closefrom(3);
    work(0.2);
}

int main(int argc, char **argv)
{
    const char *scene = argc > 1 ? argv[1] : "";

    if (strcmp(scene, "sleeps") == 0)
        sleeps();
    else if (strcmp(scene, "masks") == 0)
        masks();
    else if (strcmp(scene, "handlers") == 0)
        handlers();
    else if (strcmp(scene, "profiler") == 0)
        own_profiler(argv[0]);
    else
        descriptors();
    return 0;
}
