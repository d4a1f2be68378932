/* Scenes in which threads run, or are ready to. */
#include "scene.h"

#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/random.h>
#include <tprof.h>
#include <unistd.h>

KEPT void compute(double seconds)
{
    SPIN_FOR(seconds);
}

/* Nearly all of its time is in the kernel, in calls of `size` bytes. */
KEPT void call_kernel(double seconds, size_t size)
{
    static char bytes[16 << 20];

    for (double until = thread_seconds() + seconds; thread_seconds() < until;)
        if (getrandom(bytes, size, 0) != (ssize_t)size)
            exit(3);
}

static void take_turns(int turns, double seconds, size_t size)
{
    struct spent in_user = {0}, in_kernel = {0};

    for (int turn = 0; turn < turns; turn++) {
        ADD_TIME(in_user, compute(seconds));
        ADD_TIME(in_kernel, call_kernel(seconds, size));
    }
    tell("compute", in_user);
    tell("call_kernel", in_kernel);
}

static void short_calls(void)
{
    take_turns(3, 0.1, 64 << 10);
}

static void long_calls(void)
{
    take_turns(3, 0.1, 16 << 20);
}

static void one_turn(void)
{
    take_turns(1, 0.3, 64 << 10);
    compute(0.05);
}

/* Moves the clock that tells the process's age, by entering a new time namespace. */
static void grow_older(int seconds)
{
    int offsets = unshare(CLONE_NEWTIME) == 0 ? open("/proc/self/timens_offsets", O_WRONLY) : -1;

    if (dprintf(offsets, "%d %d 0\n", CLOCK_BOOTTIME, seconds) < 0 ||
        setns(open("/proc/self/ns/time_for_children", O_RDONLY), CLONE_NEWTIME) != 0)
        exit(4);
}

/* At this age, samples are 20 ms apart. */
static void old_age(void)
{
    grow_older(100);
    take_turns(1, 0.6, 64 << 10);
}

static void old_long_calls(void)
{
    grow_older(100);
    take_turns(4, 0.15, 16 << 20);
}

static void *spin_beside(void *unused)
{
    SPIN_FOR(0.2);
    return unused;
}

KEPT void compete(void)
{
    SPIN_FOR(0.2);
}

static void share_core(void (*work)(void))
{
    pthread_t others[2];
    cpu_set_t one;

    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
    for (int i = 0; i < 2; i++)
        pthread_create(&others[i], NULL, spin_beside, NULL);
    work();
    for (int i = 0; i < 2; i++)
        pthread_join(others[i], NULL);
}

static void tell_of_competing(void)
{
    TELL(compete);
}

static void crowd(void)
{
    share_core(tell_of_competing);
}

KEPT void compete_and_nap(void)
{
    for (int i = 0; i < 50; i++) {
        SPIN_FOR(i % 10 == 0 ? 0.02 : 0.001);
        usleep(4000);
    }
}

static void tell_of_napping(void)
{
    TELL(compete_and_nap);
}

static void napping_in_a_crowd(void)
{
    share_core(tell_of_napping);
}

KEPT void *brief_task(void *spent)
{
    double start = thread_seconds();

    while (thread_seconds() < start + 0.0006)
        SPIN(50000);
    ((struct spent *)spent)->cpu += thread_seconds() - start;
    return NULL;
}

static void brief_threads(void)
{
    struct spent spent = {0};
    pthread_t thread;

    for (int i = 0; i < 600; i++) {
        pthread_create(&thread, NULL, brief_task, &spent);
        pthread_join(thread, NULL);
    }
    tell("brief_task", spent);
}

static pthread_barrier_t steps;

KEPT void unseen(void)
{
    SPIN_FOR(0.1);
    usleep(200000);
    NO_TAIL_CALL;
}

static void *follow(void *unused)
{
    compute(0.1);
    pthread_barrier_wait(&steps);
    pthread_barrier_wait(&steps);
    unseen();
    pthread_barrier_wait(&steps);
    pthread_barrier_wait(&steps);
    compute(0.1);
    return unused;
}

static void pause_both(void)
{
    tprof_pause();
    pthread_barrier_wait(&steps);
    unseen();
    pthread_barrier_wait(&steps);
    tprof_resume();
}

static void paused(void)
{
    pthread_t other;

    pthread_barrier_init(&steps, NULL, 2);
    pthread_create(&other, NULL, follow, NULL);
    compute(0.1);
    pthread_barrier_wait(&steps);
    TELL(pause_both);
    pthread_barrier_wait(&steps);
    compute(0.1);
    pthread_join(other, NULL);
}

int main(int argc, char **argv)
{
    static const struct scene scenes[] = {{"short_calls", short_calls},
                                          {"long_calls", long_calls},
                                          {"one_turn", one_turn},
                                          {"old_age", old_age},
                                          {"old_long_calls", old_long_calls},
                                          {"crowd", crowd},
                                          {"napping_in_a_crowd", napping_in_a_crowd},
                                          {"brief_threads", brief_threads},
                                          {"paused", paused},
                                          {0}};

    return play(scenes, argv[argc - 1]);
}
