/* Threads that share nothing but a stream, a descriptor and paths, for the sanitizers to watch. */
#include "check.h"

#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define THREADS 3

static FILE *shared;
static int fd;
static pthread_barrier_t barrier;

/* The sanitizer takes most calls on files for synchronisation, which would hide a race. So the
 * calls that it does not take so come first. */
static void *work(void *name)
{
    struct stat status;
    char path[32];

    for (int i = 0; i < 1000; i++) {
        snprintf(path, sizeof path, "missing%d", i);
        CHECK(stat(path, &status) == -1);
        for (int j = 0; j < 20; j++)
            CHECK(fputc('x', shared) == 'x');
    }
    pthread_barrier_wait(&barrier);
    for (int i = 0; i < 100; i++) {
        FILE *own = fopen(name, "a");

        CHECK(fstat(fd, &status) == 0 && write(fd, "x", 1) == 1 && fputc('x', own) == 'x');
        CHECK(fclose(own) == 0 && closedir(opendir(".")) == 0 && close(open(name, O_RDONLY)) == 0);
        CHECK(munmap(mmap(NULL, 1, PROT_READ, MAP_SHARED, fd, 0), 1) == 0);
    }
    return NULL;
}

int main(void)
{
    static char names[THREADS][2] = {"a", "b", "c"};
    pthread_t threads[THREADS];

    pthread_barrier_init(&barrier, NULL, THREADS);
    shared = fopen("stream", "w");
    fd = open("descriptor", O_RDWR | O_CREAT, 0644);
    for (int i = 0; i < THREADS; i++)
        CHECK(pthread_create(&threads[i], NULL, work, names[i]) == 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    return fclose(shared);
}
