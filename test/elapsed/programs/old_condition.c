/* Uses the condition variables of glibc 2.2.5, which hold only a pointer. */
#include <pthread.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

__asm__(".symver pthread_cond_signal, pthread_cond_signal@GLIBC_2.2.5");
__asm__(".symver pthread_cond_timedwait, pthread_cond_timedwait@GLIBC_2.2.5");

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;

static void *wake(void *unused)
{
    pthread_mutex_lock(&mutex);
    usleep(200000);
    pthread_cond_signal(&condition);
    pthread_mutex_unlock(&mutex);
    return unused;
}

int main(void)
{
    struct timespec limit = {.tv_sec = time(NULL) + 20};
    pthread_t waker;

    pthread_mutex_lock(&mutex);
    pthread_create(&waker, NULL, wake, NULL);
    puts(pthread_cond_timedwait(&condition, &mutex, &limit) == 0 ? "woken" : "timed out");
    return pthread_join(waker, NULL);
}
