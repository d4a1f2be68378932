/* Each function causes a known number of one kind of event. */
#include "spin.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static KEPT void touch(size_t pages)
{
    size_t page = (size_t)getpagesize();
    volatile char *memory =
        mmap(NULL, pages * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    madvise((void *)memory, pages * page, MADV_NOHUGEPAGE);
    for (size_t i = 0; i < pages; i++)
        memory[i * page] = 1;
    munmap((void *)memory, pages * page);
}

static KEPT void nap(void)
{
    for (int i = 0; i < 50; i++)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

static KEPT void compute(void)
{
    SPIN_FOR(0.1);
}

static KEPT void *on_thread(void *unused)
{
    touch(1000);
    return unused;
}

/* Every descriptor that a counter may have had now reads a file of the program's. */
static KEPT void take_descriptors(const char *path)
{
    int fd = open(path, O_RDONLY);

    for (int other = 256; other < 270; other++)
        dup2(fd, other);
    nap();
    printf("offset %ld\n", (long)lseek(fd, 0, SEEK_CUR));
}

int main(int argc, char **argv)
{
    pthread_t thread;

    touch(3000);
    nap();
    compute();
    pthread_create(&thread, NULL, on_thread, NULL);
    pthread_join(thread, NULL);
    if (argc == 1)
        return 0;
    if (fork() == 0) {
        touch(500);
        _exit(0);
    }
    wait(NULL);
    take_descriptors(argv[0]);
    touch(500);
    return 0;
}
