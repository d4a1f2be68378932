/* calls [kill]: calls `leaf` 1000 times on each of four threads and 7 times in a child, jumps out
 * of three calls ten times, and writes ten blocks of 4096 bytes. */
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define FUNCTION __attribute__((noipa))

static jmp_buf top;

FUNCTION void leaf(void)
{
}

FUNCTION void *work(void *unused)
{
    for (int i = 0; i < 1000; i++)
        leaf();
    return unused;
}

FUNCTION void dive(int depth)
{
    if (depth > 1)
        dive(depth - 1);
    else if (depth == 1)
        longjmp(top, 1);
}

FUNCTION void nap(void)
{
    usleep(10000);
}

FUNCTION void in_child(void)
{
    for (int i = 0; i < 7; i++)
        leaf();
}

FUNCTION void die(void)
{
    kill(getpid(), SIGKILL);
}

int main(int argc, char **argv)
{
    static const char block[4096];
    pthread_t threads[3];

    (void)argv;
    if (fork() == 0) {
        in_child();
        return 0;
    }
    wait(NULL);
    for (int i = 0; i < 3; i++)
        pthread_create(&threads[i], NULL, work, NULL);
    work(NULL);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);

    int file = open("written", O_WRONLY | O_CREAT, 0666);

    for (volatile int i = 0; i < 10; i++) {
        if (setjmp(top) == 0)
            dive(3);
        /* This time is main's own, since the jump has ended the calls. */
        usleep(20000);
        nap();
        if (write(file, block, sizeof block) != sizeof block)
            return 1;
    }
    if (argc > 1)
        die();
    return close(file);
}
