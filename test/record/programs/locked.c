/* Threads that come and go, and write to a file. With an argument they also race on a counter. */
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static long sum;
long racy;

static void *add(void *races)
{
    char name[32];

    if (races != NULL)
        racy++;
    snprintf(name, sizeof name, "part.%p", (void *)name);
    close(open(name, O_CREAT | O_WRONLY, 0666));
    for (int i = 0; races == NULL && i < 1000; i++) {
        pthread_mutex_lock(&mutex);
        sum++;
        pthread_mutex_unlock(&mutex);
    }
    return NULL;
}

int main(int argc, char **argv)
{
    pthread_t threads[8];

    for (int i = 0; i < 8; i++) {
        pthread_create(&threads[i], NULL, add, argc > 1 ? argv[1] : NULL);
        usleep(5000);
    }
    for (int i = 0; i < 8; i++)
        pthread_join(threads[i], NULL);
    printf("%ld\n", sum);
    return 7;
}
