/* What the server's tests start from the form. The first argument says what it does:
 *
 *     words …   prints each further argument in brackets
 *     state     prints what it has inherited
 *     flood N   prints N numbered lines of 8 bytes
 *     wait      prints its process id, and waits
 *     resist    the same, in a child with a process group of its own that ignores SIGTERM */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A test that fails leaves no process for longer than this. */
#define MAX_SECONDS 120

static void print_state(void)
{
    sigset_t blocked;
    int ignored = 0, files = 0;

    sigprocmask(SIG_BLOCK, NULL, &blocked);
    for (int number = 1; number < SIGRTMIN; number++) {
        struct sigaction action;

        ignored += sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
    }
    for (int fd = 3; fd < 256; fd++)
        files += fcntl(fd, F_GETFD) >= 0;
    printf("blocks %d, ignores %d, files %d, input %d, passphrase %s, in %s\n",
           !sigisemptyset(&blocked), ignored, files, getchar(),
           getenv("TPROF_PASSPHRASE") ?: "unset", basename(getcwd((char[4096]){0}, 4096)));
}

int main(int argc, char **argv)
{
    alarm(MAX_SECONDS);
    if (strcmp(argv[1], "words") == 0) {
        for (int i = 2; i < argc; i++)
            printf("[%s]\n", argv[i]);
    } else if (strcmp(argv[1], "state") == 0) {
        print_state();
    } else if (strcmp(argv[1], "flood") == 0) {
        for (long i = 0; i < strtol(argv[2], NULL, 10); i++)
            printf("%07ld\n", i);
    } else {
        if (strcmp(argv[1], "resist") == 0 && fork() == 0) {
            alarm(MAX_SECONDS);
            setpgid(0, 0);
            (void)signal(SIGTERM, SIG_IGN);
            printf("process %d\n", getpid());
        } else if (strcmp(argv[1], "wait") == 0) {
            printf("process %d\n", getpid());
        }
        pause();
    }
    return 0;
}
