/* Two threads take turns under a mutex and a condition. With an argument they also race. */
#include <pthread.h>
#include <stdio.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static long turns, races;
volatile long unguarded;

static void *nothing(void *argument)
{
    return argument;
}

/* The race lies between calls that tprof wraps, none of which may order the two threads. */
static void race(void)
{
    pthread_mutex_t own = PTHREAD_MUTEX_INITIALIZER;
    pthread_t helper;

    for (int i = 0; i < 5; i++) {
        pthread_create(&helper, NULL, nothing, NULL);
        pthread_join(helper, NULL);
        pthread_mutex_lock(&own);
        pthread_mutex_unlock(&own);
        if (i == 2)
            unguarded++;
    }
}

static void *take_turns(void *parity)
{
    if (races)
        race();
    for (int i = 0; i < 100; i++) {
        pthread_mutex_lock(&mutex);
        while (turns % 2 != (long)parity)
            pthread_cond_wait(&changed, &mutex);
        turns++;
        pthread_cond_signal(&changed);
        pthread_mutex_unlock(&mutex);
    }
    return NULL;
}

int main(int count, char **arguments)
{
    pthread_t threads[2];

    (void)arguments;
    races = count > 1;
    for (long i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, take_turns, (void *)i);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    printf("%ld\n", turns);
    return 7;
}
