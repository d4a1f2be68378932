#include "gpu/watcher.h"

#include "libtrace/adapter.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <time.h>

#define PERIOD_NS 10000000L
/* It sleeps at least so many times as long as a round has kept it busy. */
#define REST_FACTOR 20
/* The thread ends when there is nothing to do, so that it never keeps a process alive. */
#define IDLE_ROUNDS 20
#define MAX_HURRY_MS 200

enum state {
    ABSENT,
    WATCHING,
    WANTED, /* there is new work since it last looked */
    STOPPED
};

static enum state state;
static bool (*watch_round)(void);
static unsigned rounds_begun, rounds_ended;

static bool change(enum state from, enum state to)
{
    return __atomic_compare_exchange_n(&state, &from, to, false, __ATOMIC_SEQ_CST,
                                       __ATOMIC_SEQ_CST);
}

static enum state current(void)
{
    return __atomic_load_n(&state, __ATOMIC_SEQ_CST);
}

static void rest(long long ns)
{
    nanosleep(&(struct timespec){ns / 1000000000, ns % 1000000000}, NULL);
}

static long long busy_ns(void)
{
    struct timespec used;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return used.tv_sec * 1000000000LL + used.tv_nsec;
}

static void *watch(void *unused)
{
    long long period = PERIOD_NS;

    tprof_hold();
    pthread_setname_np(pthread_self(), "tprof-gpu");
    for (int idle = 0; idle < IDLE_ROUNDS || !change(WATCHING, ABSENT); idle++) {
        rest(period);
        if (current() == STOPPED)
            break;

        long long before = busy_ns();
        bool has_news = change(WANTED, WATCHING);
        unsigned round = __atomic_add_fetch(&rounds_begun, 1, __ATOMIC_SEQ_CST);

        if (watch_round() || has_news)
            idle = 0;
        __atomic_store_n(&rounds_ended, round, __ATOMIC_SEQ_CST);
        period = REST_FACTOR * (busy_ns() - before);
        period = period > PERIOD_NS ? period : PERIOD_NS;
    }
    return unused;
}

/* The program's signals must not land on it. */
static void create_thread(void)
{
    sigset_t all, old;
    pthread_t thread;

    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &old);

    int error = pthread_create(&thread, NULL, watch, NULL);

    pthread_sigmask(SIG_SETMASK, &old, NULL);
    if (error == 0) {
        pthread_detach(thread);
        return;
    }
    watcher_stop();
    tprof_note("No thread could be started to watch the device (%s), so its commands were "
               "recorded only when the program waited for them.",
               strerror(error));
}

void watcher_start(bool (*round)(void))
{
    while (current() < WANTED && !change(WATCHING, WANTED))
        if (change(ABSENT, WANTED)) {
            watch_round = round;
            create_thread();
        }
}

void watcher_hurry(void)
{
    unsigned begun = __atomic_load_n(&rounds_begun, __ATOMIC_SEQ_CST);

    for (int ms = 0; ms < MAX_HURRY_MS && current() != ABSENT && current() != STOPPED &&
                     __atomic_load_n(&rounds_ended, __ATOMIC_SEQ_CST) <= begun;
         ms++)
        rest(1000000);
}

void watcher_stop(void)
{
    __atomic_store_n(&state, STOPPED, __ATOMIC_SEQ_CST);
}

void watcher_forget(void)
{
    state = ABSENT;
}
