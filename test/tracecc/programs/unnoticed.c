/* Calls a library's first function while it has no free descriptor, and prints what it notices of
 * that call. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile int signals;

static void count_signal(int number)
{
    signals += number == SIGCHLD;
}

void dropped(void);

int main(void)
{
    const int limit = 32;

    signal(SIGCHLD, count_signal);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit, limit});
    while (dup(STDIN_FILENO) >= 0)
        continue;
    errno = EDOM;
    dropped();

    int error = errno;

    for (int fd = 3; fd < limit; fd++)
        close(fd);
    printf("errno %d, %d signals, child %d\n", error, signals, waitpid(-1, NULL, __WALL));
}
