/* Scenes in which the main thread sleeps. */
#include "scene.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#define NAP_MS 100
#define NAP ((struct timespec){.tv_nsec = NAP_MS * 1000000})

#define SLEEPER(name, call)                                                                        \
    KEPT void name(void)                                                                           \
    {                                                                                              \
        if (!(call))                                                                               \
            exit(3);                                                                               \
    }

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static sem_t semaphore;
static struct timespec deadline;

static const struct timespec *after_nap(void)
{
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_nsec += NAP.tv_nsec;
    deadline.tv_sec += deadline.tv_nsec / 1000000000;
    deadline.tv_nsec %= 1000000000;
    return &deadline;
}

/* Returns a socket on which a child will send a byte after a nap. */
static int slow_socket(void)
{
    int ends[2];

    socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
    if (fork() == 0)
        _exit(nanosleep(&NAP, NULL) != 0 || write(ends[1], "", 1) != 1);
    return ends[0];
}

SLEEPER(in_usleep, usleep(NAP_MS * 1000) == 0)
SLEEPER(in_nanosleep, nanosleep(&NAP, NULL) == 0)
SLEEPER(in_poll, poll(NULL, 0, NAP_MS) == 0)
SLEEPER(in_select, select(0, NULL, NULL, NULL, &(struct timeval){0, NAP_MS * 1000}) == 0)
SLEEPER(in_epoll, epoll_wait(epoll_create(1), &(struct epoll_event){0}, 1, NAP_MS) == 0)
SLEEPER(in_system, system("exec sleep 0.1") == 0)
SLEEPER(in_read, read(slow_socket(), &(char){0}, 1) == 1)
SLEEPER(in_recv, recv(slow_socket(), &(char){0}, 1, 0) == 1)
SLEEPER(in_semaphore, sem_timedwait(&semaphore, after_nap()) == -1 && errno == ETIMEDOUT)
SLEEPER(in_condition, pthread_cond_timedwait(&condition, &mutex, after_nap()) == ETIMEDOUT)

KEPT void compute(double seconds)
{
    SPIN_FOR(seconds);
}

static void each_call(void)
{
    sem_init(&semaphore, 0, 0);
    pthread_mutex_lock(&mutex);
    TELL(in_usleep);
    TELL(in_nanosleep);
    TELL(in_poll);
    compute(0.05);
    TELL(in_select);
    TELL(in_epoll);
    TELL(in_system);
    TELL(in_read);
    TELL(in_recv);
    TELL(in_semaphore);
    TELL(in_condition);
    compute(0.05);
}

SLEEPER(blink, usleep(500) == 0)
SLEEPER(doze, usleep(5000) == 0)

static void short_and_long(void)
{
    struct spent blinks = {0};

    for (int round = 0; round < 100; round++) {
        ADD_TIME(blinks, for (int i = 0; i < 4; i++) blink());
        compute(0.001);
        doze();
    }
    tell("blink", blinks);
}

static void early_and_late(void)
{
    struct spent asleep = {0};

    ADD_TIME(asleep, sleep(1));
    tell("sleep", asleep);
    compute(0.05);
}

#define INLINED static inline __attribute__((always_inline))

/* No wrapper sees this sleep. */
INLINED void nap_directly(void)
{
    syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = 300000000}, NULL);
}

KEPT void around_the_gap(void)
{
    compute(0.05);
    TELL(nap_directly);
    compute(0.05);
    NO_TAIL_CALL;
}

INLINED void compute_inlined(void)
{
    SPIN_FOR(0.05);
}

INLINED void inlined_around_the_gap(void)
{
    compute_inlined();
    TELL(nap_directly);
    compute_inlined();
}

KEPT void gap_in_inlined_code(void)
{
    inlined_around_the_gap();
}

__attribute__((cold)) KEPT void seldom(void)
{
    NO_TAIL_CALL;
}

/* GCC moves what follows the call of a cold function to a symbol of its own. */
KEPT void gap_before_cold_code(void)
{
    static volatile int is_seldom = 1;

    SPIN_FOR(0.05);
    TELL(nap_directly);
    if (is_seldom) {
        seldom();
        SPIN_FOR(0.05);
    }
}

KEPT void first_step(void)
{
    SPIN_FOR(0.05);
}

KEPT void second_step(void)
{
    SPIN_FOR(0.06);
}

/* One instruction calls both steps. */
KEPT void gap_between_steps(void)
{
    static void (*volatile const steps[])(void) = {first_step, second_step};

    for (volatile int i = 0; i < 2; i++) {
        steps[i]();
        if (i == 0)
            TELL(nap_directly);
    }
}

/* The C library's lock word is 2 once another thread waits for it. */
static void *hold_mutex(void *unused)
{
    pthread_mutex_lock(&mutex);
    sem_post(&semaphore);
    while (__atomic_load_n(&mutex.__data.__lock, __ATOMIC_RELAXED) != 2)
        usleep(1000);
    usleep(300000);
    pthread_mutex_unlock(&mutex);
    return unused;
}

SLEEPER(on_mutex, pthread_mutex_lock(&mutex) == 0)

static void gap_in_a_call(void)
{
    pthread_t holder;

    sem_init(&semaphore, 0, 0);
    compute(0.05);
    pthread_create(&holder, NULL, hold_mutex, NULL);
    sem_wait(&semaphore);
    TELL(on_mutex);
    compute(0.05);
    pthread_join(holder, NULL);
}

static sigjmp_buf way_out;

static void jump_out(int number)
{
    siglongjmp(way_out, number);
}

static void say_cancelled(void *unused)
{
    (void)unused;
    puts("\"cancelled\": true,");
}

static void *sleep_for_good(void *unused)
{
    pthread_cleanup_push(say_cancelled, NULL);
    sleep(100);
    pthread_cleanup_pop(0);
    return unused;
}

static void cut_short(void)
{
    pthread_t sleeper;

    pthread_create(&sleeper, NULL, sleep_for_good, NULL);
    signal(SIGALRM, jump_out);
    if (sigsetjmp(way_out, 1) == 0) {
        setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 200000}, NULL);
        sleep(100);
    }
    pthread_cancel(sleeper);
    pthread_join(sleeper, NULL);
    compute(0.1);
    if (vfork() == 0) /* NOLINT(clang-analyzer-security.insecureAPI.vfork): what is tested */
        _exit(nanosleep(&NAP, NULL)); /* NOLINT(clang-analyzer-unix.Vfork) */
    wait(NULL);
    compute(0.05);
    TELL(in_usleep);
}

int main(int argc, char **argv)
{
    static const struct scene scenes[] = {{"each_call", each_call},
                                          {"short_and_long", short_and_long},
                                          {"early_and_late", early_and_late},
                                          {"gap", around_the_gap},
                                          {"gap_in_inlined_code", gap_in_inlined_code},
                                          {"gap_before_cold_code", gap_before_cold_code},
                                          {"gap_between_steps", gap_between_steps},
                                          {"gap_in_a_call", gap_in_a_call},
                                          {"cut_short", cut_short},
                                          {0}};

    return play(scenes, argv[argc - 1]);
}
