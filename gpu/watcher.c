#include "gpu/watcher.h"

#include "common/format/clock.h"
#include "libtrace/adapter.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <string.h>
#include <time.h>

#define PERIOD_NS 10000000L
/* After a long round the watcher rests this many times as long, up to MAX_PERIOD_NS. */
#define REST_FACTOR 20
#define MAX_PERIOD_NS 100000000L
/* The thread ends when there is nothing to do, so that it never keeps a process alive. */
#define IDLE_ROUNDS 20
/* The wait for a round is limited, since the round may need a lock that the waiting thread held
 * when a signal came. */
#define MAX_WAIT_MS 2000

enum state {
    ABSENT,
    WATCHING,
    WANTED, /* there is new work since the last round */
    STOPPED
};

static enum state state;
static bool (*watch_round)(void);
static unsigned rounds_begun, rounds_ended;
static sem_t wake_up;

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
    struct timespec until;

    clock_gettime(CLOCK_REALTIME, &until);
    ns += until.tv_nsec;
    until = (struct timespec){until.tv_sec + ns / 1000000000, ns % 1000000000};
    sem_timedwait(&wake_up, &until);
}

static long long busy_ns(void)
{
    return (long long)clock_ns(CLOCK_THREAD_CPUTIME_ID);
}

static void *watch(void *unused)
{
    long long period = PERIOD_NS;

    tprof_hold();
    pthread_setname_np(pthread_self(), "tprof-gpu");
    for (int idle = 0; idle < IDLE_ROUNDS || !change(WATCHING, ABSENT); idle++) {
        rest(period);

        long long before = busy_ns();
        unsigned round = __atomic_add_fetch(&rounds_begun, 1, __ATOMIC_SEQ_CST);
        bool has_new_work = change(WANTED, WATCHING), is_stopped = current() == STOPPED;

        if ((!is_stopped && watch_round()) || has_new_work)
            idle = 0;
        __atomic_store_n(&rounds_ended, round, __ATOMIC_SEQ_CST);
        if (is_stopped)
            break;
        period = REST_FACTOR * (busy_ns() - before);
        period = period < PERIOD_NS ? PERIOD_NS : period < MAX_PERIOD_NS ? period : MAX_PERIOD_NS;
    }
    return unused;
}

/* The thread blocks all signals, so that none of the program's is delivered to it. */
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
            sem_init(&wake_up, 0, 0);
            create_thread();
        }
}

static void wait_for_round(unsigned round)
{
    for (int ms = 0; ms < MAX_WAIT_MS && current() != ABSENT &&
                     __atomic_load_n(&rounds_ended, __ATOMIC_SEQ_CST) < round;
         ms++)
        nanosleep(&(struct timespec){0, 1000000}, NULL);
}

void watcher_run_now(void)
{
    unsigned next = __atomic_load_n(&rounds_begun, __ATOMIC_SEQ_CST) + 1;

    if (current() == ABSENT || current() == STOPPED)
        return;
    sem_post(&wake_up);
    wait_for_round(next);
}

void watcher_stop(void)
{
    __atomic_store_n(&state, STOPPED, __ATOMIC_SEQ_CST);
    wait_for_round(__atomic_load_n(&rounds_begun, __ATOMIC_SEQ_CST));
}

void watcher_forget(void)
{
    state = ABSENT;
    rounds_ended = rounds_begun;
}
