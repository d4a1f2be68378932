/* Does what an older glibc makes hard for a wrapper. scripts/platforms/glibc runs it. */
#include "common/base/single_threaded.h"

#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static sem_t is_locked, has_forked;

static int wait_for_fork(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)object, (void)size, (void)unused;
    sem_post(&is_locked);
    sem_wait(&has_forked);
    return 1;
}

static void *hold_loader_lock(void *unused)
{
    dl_iterate_phdr(wait_for_fork, NULL);
    return unused;
}

static void write_file(void)
{
    static const char block[4096];
    int fd = open("data", O_WRONLY | O_CREAT | O_TRUNC, 0666);
    struct stat status = {0};

    for (int i = 0; i < 10; i++)
        if (write(fd, block, sizeof block) < 0)
            abort();
    close(fd);
    stat("data", &status);
    printf("%ld bytes\n", (long)status.st_size);
    fflush(stdout);
}

/* The child inherits the loader's lock from a thread that it does not have. */
static int write_in_child(void)
{
    pthread_t thread;
    int status = -1;

    sem_init(&is_locked, 0, 0);
    sem_init(&has_forked, 0, 0);
    pthread_create(&thread, NULL, hold_loader_lock, NULL);
    sem_wait(&is_locked);
    fflush(stdout);
    if (fork() == 0) {
        alarm(60);
        write_file();
        _exit(0);
    }
    sem_post(&has_forked);
    pthread_join(thread, NULL);
    wait(&status);
    return status;
}

int main(void)
{
    char *root = realpath("/usr/..", NULL);

    printf("root %s\n", root != NULL ? root : "unknown");
    free(root);
    write_file();
    printf("single at first %d\n", is_single_threaded());
    printf("child %d\n", write_in_child());
    printf("single at last %d\n", is_single_threaded());
    return 0;
}
