/* Uses POSIX threads in the way that the argument names. */
#include "clock.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <threads.h>
#include <unistd.h>

#define TRACED __attribute__((noinline))

static sem_t ready;
static pthread_key_t key;
static atomic_long total;

TRACED static void *brief(void *number)
{
    total += (long)number;
    return number;
}

UNTRACED void start_and_join(long count)
{
    for (long i = 0; i < count; i += 10) {
        pthread_t threads[10];
        void *result;

        for (long j = 0; j < 10; j++)
            if (pthread_create(&threads[j], NULL, brief, (void *)(i + j)) != 0)
                abort();
        for (long j = 0; j < 10; j++)
            if (pthread_join(threads[j], &result) != 0 || result != (void *)(i + j))
                abort();
    }
}

UNTRACED double peak_kib(void)
{
    struct rusage usage;

    getrusage(RUSAGE_SELF, &usage);
    return (double)usage.ru_maxrss;
}

UNTRACED void many(void)
{
    double early;

    start_and_join(500);
    early = peak_kib();
    start_and_join(4500);
    tell("growth", peak_kib() - early);
}

TRACED static void step(void)
{
    rest(1);
}

TRACED static void *endless(void *unused)
{
    step();
    sem_post(&ready);
    while (unused == NULL)
        step();
    return unused;
}

UNTRACED void detached(void)
{
    pthread_t thread;

    pthread_create(&thread, NULL, endless, NULL);
    pthread_detach(thread);
    sem_wait(&ready);
}

TRACED static void destroy(void *value)
{
    total += (long)value;
}

TRACED static void deep(void *is_cancelled)
{
    pthread_setspecific(key, (void *)1);
    sem_post(&ready);
    if (is_cancelled)
        pause();
    pthread_exit((void *)7);
}

TRACED static void *doomed(void *is_cancelled)
{
    deep(is_cancelled);
    return NULL;
}

TRACED static int standard(void *unused)
{
    return unused == NULL ? -5 : 0;
}

UNTRACED void endings(void)
{
    pthread_t thread;
    pthread_attr_t impossible;
    void *exited, *cancelled;
    int returned;

    pthread_key_create(&key, destroy);
    pthread_create(&thread, NULL, doomed, NULL);
    sem_wait(&ready);
    pthread_join(thread, &exited);
    pthread_create(&thread, NULL, doomed, &key);
    sem_wait(&ready);
    printf("busy %d\n", pthread_tryjoin_np(thread, NULL));
    pthread_cancel(thread);
    pthread_join(thread, &cancelled);
    thrd_create(&thread, standard, NULL);
    thrd_join(thread, &returned);
    pthread_attr_init(&impossible);
    pthread_attr_setstacksize(&impossible, 1UL << 62);
    printf("%p %p %d %d\n", exited, cancelled, returned,
           pthread_create(&thread, &impossible, brief, NULL));
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static pthread_barrier_t barrier;

TRACED static void *waiter(void *unused)
{
    double asked;

    total += pthread_mutex_trylock(&mutex);
    sem_post(&ready);
    asked = now();
    pthread_mutex_lock(&mutex); // mutex
    tell("mutex", now() - asked);
    sem_post(&ready);
    asked = now();
    pthread_cond_wait(&condition, &mutex); // NOLINT(bugprone-spuriously-wake-up-functions)
    tell("condition", now() - asked);
    pthread_mutex_unlock(&mutex);
    return unused;
}

TRACED static void *early(void *unused)
{
    double asked;

    sem_post(&ready);
    asked = now();
    pthread_barrier_wait(&barrier); // barrier
    tell("barrier", now() - asked);
    return unused;
}

UNTRACED void locks(void)
{
    pthread_t threads[2];

    pthread_mutex_lock(&mutex);
    pthread_create(&threads[0], NULL, waiter, NULL);
    sem_wait(&ready);
    rest(200);
    pthread_mutex_unlock(&mutex);
    sem_wait(&ready);
    rest(300);
    pthread_mutex_lock(&mutex);
    pthread_cond_signal(&condition);
    pthread_mutex_unlock(&mutex);

    pthread_barrier_init(&barrier, NULL, 2);
    pthread_create(&threads[1], NULL, early, NULL);
    sem_wait(&ready);
    rest(200);
    pthread_barrier_wait(&barrier);
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
}

int main(int count, char **arguments)
{
    const char *way = count > 1 ? arguments[1] : "";

    sem_init(&ready, 0, 0);
    strcmp(way, "many") == 0       ? many()
    : strcmp(way, "detached") == 0 ? detached()
    : strcmp(way, "endings") == 0  ? endings()
                                   : locks();
    printf("%ld\n", total);
    return 0;
}
