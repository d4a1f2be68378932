/* counted CALLS THREADS HANDLES END
 *
 * Calls work() CALLS times. Opens its own binary HANDLES times. Starts THREADS threads, one
 * after the other, of which thread N calls visit() and appends N + 1 bytes to the file "log". Then
 * it exits, or does what END says:
 *
 *   kill    dies of SIGKILL;
 *   wait    makes the file "waiting", waits for "go", forks a child that calls visit(), and exits;
 *   orphans starts eight children that call visit() and outlive it, all to end at one moment. */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define UNTRACED __attribute__((no_instrument_function))

static volatile long sink;

__attribute__((noinline)) static void work(void)
{
    sink++;
}

__attribute__((noinline)) static void visit(void)
{
    sink++;
}

static void *append(void *size)
{
    static const char bytes[4096];
    int fd = open("log", O_CREAT | O_WRONLY | O_APPEND, 0666);

    visit();
    if (write(fd, bytes, (size_t)size % sizeof bytes) < 0)
        abort();
    close(fd);
    return NULL;
}

UNTRACED static void await_go(void)
{
    close(open("waiting", O_CREAT | O_WRONLY, 0666));
    while (access("go", F_OK) != 0)
        usleep(5000);
}

UNTRACED static void fork_visitor(void (*then)(void))
{
    if (fork() != 0)
        return;
    visit();
    if (then != NULL)
        then();
    exit(0);
}

int main(int argc, char **argv)
{
    if (argc != 5)
        return 2;
    for (long i = strtol(argv[1], NULL, 10); i > 0; i--)
        work();
    for (long i = strtol(argv[3], NULL, 10); i > 0; i--)
        close(open(argv[0], O_RDONLY));
    for (long i = 0; i < strtol(argv[2], NULL, 10); i++) {
        pthread_t thread;

        pthread_create(&thread, NULL, append, (void *)(i + 1));
        pthread_join(thread, NULL);
    }
    if (strcmp(argv[4], "kill") == 0)
        raise(SIGKILL);
    if (strcmp(argv[4], "wait") == 0) {
        await_go();
        fork_visitor(NULL);
        wait(NULL);
    }
    for (int i = 0; i < 8 && strcmp(argv[4], "orphans") == 0; i++)
        fork_visitor(await_go);
    return 0;
}
