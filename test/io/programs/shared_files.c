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

static void *work(void *name)
{
    for (int i = 0; i < 1000; i++) {
        FILE *own = fopen(name, "a");
        char path[32];
        struct stat status;

        snprintf(path, sizeof path, "missing%d", i);
        CHECK(stat(path, &status) == -1 && fstat(fd, &status) == 0 && write(fd, "x", 1) == 1);
        for (int j = 0; j < 20; j++)
            CHECK(fputc('x', shared) == 'x' && fputc('x', own) == 'x');
        CHECK(fclose(own) == 0 && closedir(opendir(".")) == 0 && close(open(name, O_RDONLY)) == 0);
        CHECK(munmap(mmap(NULL, 1, PROT_READ, MAP_SHARED, fd, 0), 1) == 0);
    }
    return NULL;
}

int main(void)
{
    static char names[THREADS][2] = {"a", "b", "c"};
    pthread_t threads[THREADS];

    shared = fopen("stream", "w");
    fd = open("descriptor", O_RDWR | O_CREAT, 0644);
    for (int i = 0; i < THREADS; i++)
        CHECK(pthread_create(&threads[i], NULL, work, names[i]) == 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    return fclose(shared);
}
